package blame_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/testenv"
)

// misleading are names that sound as if sharing were meant, or as if there were none.
var misleading = strings.Fields("Append Read Write Sort Copy Dst Out Buf Scratch InPlace View Shared Clone")

// rename gives every function, variable and field of a module a misleading name,
// but for the methods that an interface asks for.
func rename(t *testing.T, dir string) {
	m := testenv.Must(load.Packages(t.Context(), load.Config{Dir: dir, Patterns: []string{"./..."}, Tests: true}))
	var old []string
	var edits []edit.Edit
	for _, f := range m.Files {
		for n := range ast.Preorder(f.Syntax) {
			id, _ := n.(*ast.Ident)
			object := f.Info.ObjectOf(id)
			_, isPackage := object.(*types.PkgName)
			if object == nil || isPackage || object.Pkg() == nil || !strings.HasPrefix(object.Pkg().Path(), m.Path) ||
				id.Name == "_" ||
				id.Name == "Write" ||
				strings.HasPrefix(id.Name, "Test") ||
				strings.HasPrefix(id.Name, "Example") {
				continue
			}
			old = xslices.Union(old, []string{id.Name})
			i := slices.Index(old, id.Name)
			name := fmt.Sprint(misleading[i%len(misleading)], "名", i)
			if !id.IsExported() {
				name = strings.ToLower(name)
			}
			edits = append(edits, edit.In(f).Replace(id.Pos(), id.End(), name))
		}
	}
	for path, source := range edit.InPlace(edits...) {
		testenv.WriteFile(t, path, string(source))
	}
}

func TestNoNameHidesASite(t *testing.T) {
	t.Parallel()
	dir, _ := unpack(t, testenv.Must(txtar.ParseFile("testdata/kinds.txtar")))
	sites := func() []string {
		m := testenv.Must(load.Packages(t.Context(), load.Config{Dir: dir}))
		return xslices.Map(cure.Find(m.Files...),
			func(s *cure.Site) string { return fmt.Sprint(s.Line, s.Kind, s.Curable, s.IsPurpose()) })
	}
	before := sites()
	if rename(t, dir); len(before) < 20 {
		t.Errorf("only %d sites", len(before))
	}
	if diff := cmp.Diff(before, sites()); diff != "" {
		t.Errorf("(-as written +renamed):\n%s", diff)
	}
}
