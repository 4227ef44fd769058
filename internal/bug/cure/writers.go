package cure

import (
	"go/ast"
	"go/types"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// parameter names one of a function's parameters across packages.
type parameter struct {
	function string
	index    int
}

const receiver = -1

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
	for _, decl := range f.Syntax.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok {
			if fn, ok := f.Info.Defs[decl.Name].(*types.Func); ok {
				f.noteWriter(fn, receiver, fn.Signature().Recv())
				for i := range fn.Signature().Params().Len() {
					f.noteWriter(fn, i, fn.Signature().Params().At(i))
				}
			}
		}
	}
}

func (f *finder) noteWriter(fn *types.Func, index int, v *types.Var) {
	if l := f.locals[v]; l != nil && l.body != nil && l.firstWrite != nil && syntax.SliceOf(v.Type()) != nil {
		f.writers[parameter{fn.FullName(), index}] = true
	}
}

func (f *finder) writesArgument(call *ast.CallExpr, index int) bool {
	fn := f.FuncCalled(call)
	return fn != nil && f.writers[parameter{fn.Origin().FullName(), index}]
}
