package edit_test

import (
	"go/ast"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/testenv"
)

func TestEditsNestAndKeepLines(t *testing.T) {
	got := edit.Apply([]byte("ab\ncd"), []edit.Edit{
		{Start: 0, End: 1, Before: "(", After: ")"}, {Start: 0, End: 5, Before: "[", After: "]"},
		{Start: 1, End: 4, After: "X", Drop: true}, {Start: 3, End: 4, Before: "lost"}, {Start: 5, End: 5, Before: "."},
	})
	if want := "[(a)\nXd]."; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Each file has one call of println, after which a line that needs slices is added.
var files = map[string]struct{ before, after string }{
	"none.go": {
		"package app // why\n\nfunc A() {\n\tprintln() // stays\n}\n",
		"package app // why\n\nimport \"slices\"\n\nfunc A() {\n\tprintln() // stays\n\tslices.Sort([]int{})\n}\n",
	},
	"own import.go": {
		"package app\n\nimport _ \"app/a\"\n\nfunc B() { println() }\n",
		"package app\n\nimport (\n\t\"slices\"\n\n\t_ \"app/a\"\n)\n\nfunc B() { println(); slices.Sort([]int{}) }\n",
	},
	"groups.go": {
		"package app\nimport (\n\t_ \"app/a\"\n\n\t_ \"errors\" // why\n)\nfunc C() { println() }\n",
		"package app\nimport (\n\t_ \"app/a\"\n\n\t_ \"errors\" // why\n\t\"slices\"\n)\nfunc C() { println(); " +
			"slices.Sort([]int{}) }\n",
	},
	"crlf.go": {
		"package app\r\n\r\nimport _ \"unsafe\"\r\n\r\nfunc D() {\r\n\tprintln() // stays\r\n}\r\n",
		"package app\r\n\r\nimport (\r\n\t\"slices\"\r\n\t_ \"unsafe\"\r\n)\r\n\r\nfunc D() {\r\n" +
			"\tprintln() // stays\r\n\tslices.Sort([]int{})\r\n}\r\n",
	},
	"mixed.go": {
		"\uFEFFpackage app // why\n// one\r\nfunc E() {\n\tprintln() // stays\n}",
		"\uFEFFpackage app // why\n\nimport \"slices\"\n// one\r\nfunc E() {\n\tprintln() // stays\n" +
			"\tslices.Sort([]int{})\n}",
	},
	"../lib/named.go": {
		"package lib\n\nimport sl \"slices\"\n\nfunc F() { println(sl.Max([]int{1})) }\n",
		"package lib\n\nimport sl \"slices\"\n\nfunc F() { println(sl.Max([]int{1})); sl.Sort([]int{}) }\n",
	},
}

func workspace(t *testing.T) (app string) {
	app = filepath.Join(testenv.Unpack(t, txtar.Parse([]byte(`-- go.work --
go 1.22
use ./my-app
use ./lib
-- my-app/go.mod --
module app
go 1.22
-- my-app/a/a.go --
package a
import _ "lib"
-- lib/go.mod --
module lib
go 1.22
`))), "my-app")
	for name, f := range files {
		testenv.WriteFile(t, filepath.Join(app, name), f.before)
	}
	return app
}

func TestOnePatchOfManyFilesAppliesAsPrinted(t *testing.T) {
	m := testenv.Must(load.Packages(t.Context(), load.Config{Dir: workspace(t)}))
	var edits []edit.Edit
	for _, f := range m.Files {
		for n := range ast.Preorder(f.Syntax) {
			if stmt, ok := n.(*ast.ExprStmt); ok {
				prefix, _ := edit.In(f).Qualifier("slices", stmt.Pos())
				edits = append(edits, edit.In(f).LinesAfter(stmt, prefix+"Sort([]int{})").Importing("slices"))
			}
		}
	}
	root := edit.Root(m.Root, m.Files...)
	for _, command := range []string{edit.Command(m.Root, root, "it's a.patch"), `patch -p1 -d .. < "it's a.patch"`} {
		app := workspace(t)
		testenv.WriteFile(t, filepath.Join(app, "it's a.patch"), edit.Diff(root, edits...))
		cmd := exec.Command("sh", "-c", command)
		if cmd.Dir = app; cmd.Run() != nil {
			t.Fatalf("%s fails on:\n%s", command, edit.Diff(root, edits...))
		}
		for name, f := range files {
			if got := string(testenv.Must(os.ReadFile(filepath.Join(app, name)))); got != f.after {
				t.Errorf("%s leaves %s as %q, want %q", command, name, got, f.after)
			}
		}
	}
	inPlace := edit.InPlace(edits...)
	for _, e := range edits {
		if got := string(inPlace[e.File.Path]); strings.Count(got, "\n") != strings.Count(string(e.File.Source), "\n") {
			t.Errorf("lines have moved in %q", got)
		}
		if before, after := edit.Lines(e); e.File.Name == "crlf.go" && after != before+"\nslices.Sort([]int{})" {
			t.Errorf("%q became %q", before, after)
		}
	}
	overlay := testenv.Must(m.Overlay(inPlace))
	defer overlay.Close()
	testenv.Must(overlay.Go(t.Context(), "build", "."))
}
