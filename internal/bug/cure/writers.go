package cure

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// parameter names one of a function's parameters across packages.
type parameter struct {
	function string
	index    int
}

const receiver = -1 // as for anything that is not among the parameters

// callDepth is how many calls deep a write to a parameter is seen.
const callDepth = 3

// newFinders reads what each function does with its variables. Handing a slice
// to a function that writes to it is a write too.
func newFinders(files []*load.File) (finders []*finder) {
	writers := map[parameter]bool{}
	for _, file := range files {
		finders = append(finders, &finder{File: syntax.New(file), writers: writers})
	}
	for range callDepth {
		for _, f := range finders {
			f.readLocals()
			f.noteWriters()
		}
	}
	return finders
}

func (f *finder) noteWriters() {
	for v, l := range f.locals {
		if !syntax.IsParam(v) || l.firstWrite == nil || !f.IsSlice(l.name) {
			continue
		}
		if fn, ok := f.FuncOf(l.owner).Object.(*types.Func); ok {
			index := slices.Index(slices.Collect(fn.Signature().Params().Variables()), v)
			f.writers[parameter{fn.FullName(), index}] = true
		}
	}
}

func (f *finder) writesArgument(call *ast.CallExpr, index int) bool {
	fn := f.FuncCalled(call)
	return fn != nil && f.writers[parameter{fn.Origin().FullName(), index}]
}
