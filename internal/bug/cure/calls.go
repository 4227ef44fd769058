package cure

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

func (f *finder) worksInPlace(call ast.Node) bool {
	return f.Does(call, syntax.Resizes|syntax.Reorders)
}

// isLibrary reports whether a call is to a function of another module. Only there does a name tell what it does.
func (f *finder) isLibrary(call ast.Node) bool {
	fn := f.FuncCalled(call)
	return fn != nil && fn.Pkg() != nil && !f.IsInModule(fn.Pkg())
}

// lends reports whether a call is to a method whose source is not at hand, and
// which may return a buffer that it will use again.
func (f *finder) lends(call ast.Node) bool {
	return f.isLibrary(call) && f.CallsLibraryMethod(call) && !f.Appends(call)
}

// mayKeep reports whether a call might keep or change a slice that it is given.
func (f *finder) mayKeep(call ast.Node) bool {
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
func (f *finder) mayShare(call ast.Node, kind Kind) bool {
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
	mustCopy := f.Calls(e, "append") && f.IsClipped(e.(*ast.CallExpr).Args[0])
	return mustCopy || f.IsFresh(e) || strings.HasPrefix(f.Callee(e), "strings.")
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
