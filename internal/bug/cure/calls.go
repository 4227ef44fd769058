package cure

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

func (f *finder) worksInPlace(call *ast.CallExpr) bool {
	return f.Does(call, syntax.Resizes|syntax.Reorders)
}

// isLibrary reports whether a call is to a function of another module. Only there does a name tell what it does.
func (f *finder) isLibrary(call *ast.CallExpr) bool {
	fn := f.FuncCalled(call)
	return fn != nil && fn.Pkg() != nil && !f.IsInModule(fn.Pkg())
}

// lends reports whether a call is to a method whose source is not at hand, and
// which may return a buffer that it will use again.
func (f *finder) lends(call *ast.CallExpr) bool {
	return f.isLibrary(call) && f.CallsLibraryMethod(call) && !f.Appends(call)
}

// mayKeep reports whether a call might keep or change a slice that it is given.
func (f *finder) mayKeep(call *ast.CallExpr) bool {
	switch {
	case !f.isLibrary(call):
		return syntax.IsFuncCall(f.Info, call)
	case syntax.IsStandard(f.FuncCalled(call).Pkg()):
		return f.Does(call, syntax.Keeps)
	}
	return !f.Does(call, syntax.Streams)
}

// mayShare reports whether the result of a call is worth a site of some kind. An
// append has its own, and so has what a function of this module returns.
func (f *finder) mayShare(call *ast.CallExpr, kind Kind) bool {
	switch {
	case !syntax.IsFuncCall(f.Info, call) || f.worksInPlace(call):
		return false
	case strings.HasPrefix(f.Callee(call), "bytes."):
		return true
	}
	return kind == Stored || kind == Written || kind == InPlace || kind == Ranged
}

// isNew reports whether e makes an array, or has none.
func (f *finder) isNew(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.CallExpr:
		switch {
		case f.Calls(e, syntax.Conversion):
			return !f.IsSlice(e.Args[0]) || f.isNew(e.Args[0])
		case f.Calls(e, "append"):
			return f.isNew(e.Args[0]) || f.IsClipped(e.Args[0])
		}
		return f.Calls(e, "make") || f.Does(e, syntax.Copies) || strings.HasPrefix(f.Callee(e), "strings.")
	}
	return f.Info.Types[e].IsNil()
}

// origin strips from e whatever may keep its array: cuts, appends and conversions.
// Unlike [syntax.File.Origin] it stops at a clip, and at an append that must copy,
// since there a cure has been made already.
func (f *finder) origin(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.SliceExpr:
		return f.origin(e.X)
	case *ast.CallExpr:
		if !f.isNew(e) && len(e.Args) > 0 && (f.Calls(e, "append") || f.Calls(e, syntax.Conversion) || f.worksInPlace(e)) {
			return f.origin(e.Args[0])
		}
	}
	return ast.Unparen(e)
}

// outermost steps out of parentheses, of conversions that keep the array, and of sort.Reverse.
func (f *finder) outermost(e ast.Expr) ast.Expr {
	outer, _ := f.Parent(e).(ast.Expr)
	keeps := f.Calls(outer, syntax.Conversion) && (f.IsSlice(outer) || syntax.Is[*types.Interface](f.Underlying(outer)))
	if keeps || syntax.Is[*ast.ParenExpr](outer) || f.Calls(outer, "sort.Reverse") {
		return f.outermost(outer)
	}
	return e
}

// goesTo reports whether a value is assigned to something that is written just as place is.
func (f *finder) goesTo(value, place ast.Expr) bool {
	target := f.AssignedTo(value)
	return target != nil && place != nil && f.Text(target) == f.Text(place)
}
