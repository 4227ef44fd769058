package cure

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// This file tells what a function does with its variables. That only prunes
// and orders the sites: whether one matters is decided by running it.

// local returns the variable of a function that e names, or nil.
func (f *finder) local(e ast.Expr) *types.Var {
	if v := f.Named(e); f.FuncAt(f.Declaration(v)) != nil && !v.IsField() && v.Name() != "_" {
		return v
	}
	return nil
}

// source returns the local variable that e is, or is cut or grown from, or nil.
func (f *finder) source(e ast.Expr) *types.Var { return f.local(f.Origin(e)) }

// firstUse returns the first mention of a variable that is wanted, or nil.
func (f *finder) firstUse(v *types.Var, wanted func(ast.Expr) bool) ast.Expr {
	for _, use := range f.Mentions(v) {
		if wanted(use) {
			return use
		}
	}
	return nil
}

func (f *finder) hasUse(v *types.Var, wanted func(ast.Expr) bool) bool {
	return f.firstUse(v, wanted) != nil
}

// scopeOf returns the body in which a parameter, or the variable of a range loop, has its value.
// For any other it returns nil.
func (f *finder) scopeOf(v *types.Var) *ast.BlockStmt {
	if syntax.IsParam(v) {
		return f.FuncOf(f.Declaration(v)).Body
	}
	if loop, ok := f.Parent(f.Declaration(v)).(*ast.RangeStmt); ok {
		return loop.Body
	}
	return nil
}

// isCaptured reports whether a function literal uses a variable from around it.
func (f *finder) isCaptured(v *types.Var) bool {
	return f.hasUse(v, func(use ast.Expr) bool { return f.FuncAt(use) != f.FuncAt(f.Declaration(v)) })
}

// isForeign reports whether a variable may hold an array that its function did not make.
func (f *finder) isForeign(v *types.Var) bool {
	fromElsewhere := func(value ast.Expr) bool {
		return f.AssignedTo(value) == nil || !f.isNew(value) && f.source(value) != v
	}
	return f.scopeOf(v) != nil || f.hasUse(v, f.isAddressed) || slices.ContainsFunc(f.Values(v), fromElsewhere)
}

// isOwn reports whether e is, or is cut from, a variable that only ever holds arrays that its own function made.
func (f *finder) isOwn(e ast.Expr) bool {
	v := f.source(e)
	return v != nil && syntax.SliceOf(v.Type()) != nil && !f.isForeign(v) && !f.isCaptured(v)
}

func (f *finder) isAddressed(use ast.Expr) bool { return syntax.Is[*ast.UnaryExpr](f.Parent(use)) }

func (f *finder) writes(use ast.Expr) bool {
	writes, _ := f.access(use)
	return writes
}

func (f *finder) reads(use ast.Expr) bool {
	_, reads := f.access(use)
	return reads
}

// access reports whether a use of a slice writes its elements, and whether it reads them.
func (f *finder) access(use ast.Expr) (writes, reads bool) {
	use = f.outermost(use)
	user, _ := f.Parent(use).(ast.Expr)
	switch role, index := f.Cursor(use).ParentEdge(); role {
	case edge.SliceExpr_X:
		return f.access(user)
	case edge.IndexExpr_X:
		element, _ := f.Selected(user)
		return f.IsWritten(element), !f.IsTarget(element)
	case edge.CallExpr_Args:
		fills := index == 0 && f.Calls(user, "copy", "clear")
		writes = fills || index == 0 && f.worksInPlace(user) || f.writesArgument(user, index)
		return writes, !fills && !f.Calls(user, "len", "cap")
	case edge.SelectorExpr_X:
		return f.Cursor(user).ParentEdgeKind() == edge.CallExpr_Fun && f.writesArgument(f.Parent(user), receiver), true
	}
	return f.isAddressed(use), !f.IsTarget(use) // whoever has its address can do anything
}

// handsOn reports whether a use of a slice appends to it, keeps it, passes it or returns it.
func (f *finder) handsOn(use ast.Expr) bool {
	use = f.outermost(use)
	return f.AssignedTo(use) != nil || f.Calls(f.Parent(use), "append") || f.kindAt(use) != ""
}

// keeps reports whether a use of a slice may let it outlive its function, other than as a result.
func (f *finder) keeps(use ast.Expr) bool {
	return f.local(f.AssignedTo(use)) == nil && (f.kindAt(use) == Stored || f.kindAt(use) == Passed)
}

// parameter names one of a function's parameters across packages.
type parameter struct {
	function string
	index    int
}

const (
	receiver  = -1 // the index of anything that is not among the parameters
	callDepth = 3  // how many calls deep a write to a parameter is seen
)

// noteWriters finds the parameters that are written to, also by handing them to a function that is known to write.
func (f *finder) noteWriters() {
	for _, v := range f.given {
		fn, ok := f.FuncOf(f.Declaration(v)).Object.(*types.Func)
		if ok && syntax.IsParam(v) && syntax.SliceOf(v.Type()) != nil && f.hasUse(v, f.writes) {
			index := slices.Index(slices.Collect(fn.Signature().Params().Variables()), v)
			f.writers[parameter{fn.FullName(), index}] = true
		}
	}
}

func (f *finder) writesArgument(call ast.Node, index int) bool {
	fn := f.FuncCalled(call)
	return fn != nil && f.writers[parameter{fn.Origin().FullName(), index}]
}
