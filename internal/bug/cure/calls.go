package cure

import (
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

func (f *finder) worksInPlace(call *ast.CallExpr) bool {
	return f.Does(call, syntax.Resizes|syntax.Reorders)
}

// appendsForCaller reports whether a call is to the likes of strconv.AppendInt.
func (f *finder) appendsForCaller(call *ast.CallExpr) bool {
	return f.isLibrary(call) && f.Appends(call)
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
		return !f.isBuiltin(call)
	case syntax.IsStandard(f.FuncCalled(call).Pkg()):
		return f.Does(call, syntax.Keeps)
	}
	return !f.Does(call, syntax.Streams)
}

// isBuiltin is true of a conversion too.
func (f *finder) isBuiltin(call *ast.CallExpr) bool {
	return f.Info.Types[call.Fun].IsBuiltin() || f.Info.Types[call.Fun].IsType()
}

// mayShare reports whether the result of a call is worth a site of some kind. An
// append has its own, and so has what a function of this module returns.
func (f *finder) mayShare(call *ast.CallExpr, kind Kind) bool {
	switch {
	case f.isBuiltin(call) || f.worksInPlace(call):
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
func (f *finder) outermost(c inspector.Cursor) inspector.Cursor {
	for {
		call, _ := c.Parent().Node().(ast.Expr)
		keeps := f.Calls(call, syntax.Conversion) && (f.IsSlice(call) || syntax.Is[*types.Interface](f.Underlying(call)))
		if !syntax.Is[*ast.ParenExpr](call) && !keeps && !f.Calls(call, "sort.Reverse") {
			return c
		}
		c = c.Parent()
	}
}

// assignedTo returns the variable, field or element that gets the value at c, or nil.
func (f *finder) assignedTo(c inspector.Cursor) ast.Expr {
	e, _ := c.Node().(ast.Expr)
	return f.AssignedTo(e)
}
