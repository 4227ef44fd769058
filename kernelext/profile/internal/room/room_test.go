package room_test

import (
	"flag"
	"fmt"
	"go/format"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/profile/internal/room"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

var seed = flag.Uint64("seed", 1, "of the generated functions")

const functions = 400

// forms holds each way to edit the writes to one variable, whether or not it would save anything.
var forms = map[string]func(w *sliceindex.Op) (edit.Edit, bool){
	"reserve": func(w *sliceindex.Op) (edit.Edit, bool) {
		loop := room.LoopAround(w)
		if loop == nil || loop.Risk != "" {
			return edit.Edit{}, false
		}
		e, _, ok := loop.Reserve()
		return e, ok
	},
	"double": func(w *sliceindex.Op) (edit.Edit, bool) {
		e, risk, ok := room.Double(w, 4)
		return e, ok && risk == "" && w.Via != report.Buffer
	},
}

// TestEditsLeaveTheSameProgram runs generated functions as they are and in each
// form, on input of many shapes, and compares all that they let be seen, and the bytes that they allocate.
func TestEditsLeaveTheSameProgram(t *testing.T) {
	archive := testenv.Must(txtar.ParseFile("testdata/world.txtar"))
	source := testenv.Must(format.Source([]byte(generate(rand.New(rand.NewPCG(*seed, 0)), functions))))
	archive.Files = append(archive.Files, txtar.File{Name: "plain/funcs.go", Data: source})
	dir := testenv.Unpack(t, archive)
	m := testenv.Must(load.Packages(t.Context(), load.Config{Dir: dir, Patterns: []string{"./plain"}}))
	f := sliceindex.New(m.Files)[0]
	for name, form := range forms {
		var all []edit.Edit
		edited := 0
		for _, writes := range byFunction(f) {
			for _, w := range writes {
				if e, ok := form(w); ok {
					all, edited = append(all, e), edited+1
					break
				}
			}
		}
		if t.Logf("%s: %d functions", name, edited); edited < functions/16 {
			t.Fatalf("only %d functions got the form %q", edited, name)
		}
		testenv.WriteFile(t, filepath.Join(dir, name, "funcs.go"), string(edit.Written(all...)[f.Path]))
	}
	compare := exec.Command("go", "run", "-gcflags=m/...=-l", ".")
	compare.Dir = dir
	if out, err := compare.CombinedOutput(); err != nil || string(out) != fmt.Sprintln("compared", functions) {
		t.Errorf("%v\n%.4000s", err, out)
	}
}

func byFunction(f *sliceindex.File) [][]*sliceindex.Op {
	var writes []*sliceindex.Op
	for line := range f.Line(f.Syntax.End()) {
		writes = append(writes, f.LineAt(line+1).Writes...)
	}
	return xslices.GroupBy(writes, func(w *sliceindex.Op) string { return f.FullName(w.Expr) })
}
