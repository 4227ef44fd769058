package hooks

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
)

// The compiler does no escape analysis of a generic function that it first meets
// while it inlines another package's code, and takes all its arguments to escape.
// The hooks are generic. So each function that is inlined elsewhere gets a twin
// which never runs, inside a generic function that its importers instantiate.
// They then meet the same hooks, with the same types, in good time.

// twins returns the edits that add the twins, once all hooks are placed.
func (in *instrumenter) twins() (edits []edit.Edit) {
	for i, f := range in.Files {
		body := ""
		for _, d := range f.Syntax.Decls {
			if fn, ok := d.(*ast.FuncDecl); ok && in.plain.inlinedAbroad[in.PlaceOf(fn.Pos())] && len(in.near(fn)) > 0 {
				body += in.twin(f, fn)
			}
		}
		for j, other := range in.Files {
			if len(in.plain.inlinedAbroad) > 0 && !other.IsTest() &&
				slices.ContainsFunc(f.Syntax.Imports, func(spec *ast.ImportSpec) bool {
					name := in.Info.PkgNameOf(spec)
					return name != nil && name.Imported() == other.Types
				}) {
				edits = append(edits, edit.In(f).Import(fmt.Sprint("_slp", j), other.Types.Path()))
				body += fmt.Sprintf("_ = _slp%d.SlicelabTwins%[1]d[int]\n", j)
			}
		}
		if len(in.plain.inlinedAbroad) > 0 {
			edits = append(edits, edit.In(f).Insert(f.Syntax.FileEnd,
				fmt.Sprintf("\n//line slicelab-twins.go:1\nfunc SlicelabTwins%d[_ any]() {\n%s}\n"+
					"var _ = SlicelabTwins%[1]d[int]\n", i, body),
			),
			)
		}
	}
	return edits
}

func (in *instrumenter) twin(f *load.File, fn *ast.FuncDecl) string {
	if signature, _ := in.Info.TypeOf(fn.Name).(*types.Signature); signature == nil || signature.TypeParams() != nil ||
		signature.RecvTypeParams() != nil {
		return "" // its importers instantiate it themselves
	}
	start, end, receiver := f.Offset(fn.Type.Params.Pos()), f.Offset(fn.End()), "()"
	if fn.Recv != nil {
		receiver = f.Text(fn.Recv)
	}
	var hooks []edit.Edit
	for _, e := range in.edits {
		if e.File == f && start <= e.Start && e.End < end {
			e.Start, e.End = e.Start-start, e.End-start
			hooks = append(hooks, e)
		}
	}
	return fmt.Sprintf("_ = func%s { _ = func%s }\n", receiver, edit.Apply(f.Source[start:end], hooks))
}
