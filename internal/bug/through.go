package bug

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// writesThrough reports whether a call is there to change the array, which is
// then read by another name: at most the length of its result is wanted.
func (p *Pass) writesThrough(call *ast.CallExpr) bool {
	if p.Calls(p.Parent(call), "len") && !p.isOnlyACount(p.Parent(call)) || syntax.Discards(p.Parent(call)) && p.Emptied(call.Args[0]) {
		return true
	}
	v := p.Named(p.AssignedTo(call))
	if v == nil || v.IsField() || v.Kind() == types.PackageVar {
		return false
	}
	var measured, used bool
	for _, e := range p.Mentions(v) {
		switch user := p.Parent(e); {
		case p.Calls(user, "len") && p.boundsAnother(user.(ast.Expr), v):
			return true
		case p.Calls(user, "len"):
			measured = measured || !p.isOnlyACount(user) && (syntax.Is[*ast.ReturnStmt](p.Parent(user)) || p.AssignedTo(user.(ast.Expr)) != nil)
		case p.IsTarget(e), p.isReassigned(e), p.indexes(e) && (e.Pos() < call.Pos() || syntax.Within(p.LoopAround(call), e.Pos())):
		default:
			used = true
		}
	}
	return p.isWindow(v) || !used && (measured || p.rotates(v) || slices.ContainsFunc(p.Values(v), func(e ast.Expr) bool { return p.Emptied(e) }))
}

// isOnlyACount reports whether a length is returned to callers who all just print it.
func (p *Pass) isOnlyACount(length ast.Node) bool {
	calls := p.CallsTo(p.FuncOf(length))
	return syntax.Is[*ast.ReturnStmt](p.Parent(length)) && calls != nil && !slices.ContainsFunc(calls, func(call *ast.CallExpr) bool { return !p.Prints(p.Parent(call)) })
}

// isWindow reports whether v starts as s[i:i], a place in s at which to write.
func (p *Pass) isWindow(v *types.Var) bool {
	cut, ok := p.ValueOf(p.Declaration(v)).(*ast.SliceExpr)
	return ok && cut.Low != nil && cut.High != nil && p.Same(cut.Low, cut.High) && !p.IsZero(cut.Low) &&
		!slices.ContainsFunc(p.Mentions(v), func(e ast.Expr) bool { return p.isStored(e) || syntax.Is[*ast.ReturnStmt](p.Parent(e)) })
}

// rotates reports whether v loses an element and gains one, so that the caller's length still fits.
func (p *Pass) rotates(v *types.Var) bool {
	values := p.Values(v)
	return len(values) == 2 && p.Appends(values[1]) && !p.deletes(values[1].(*ast.CallExpr)) &&
		(p.Resizes(values[0]) || p.Appends(values[0]) && p.deletes(values[0].(*ast.CallExpr)))
}

// boundsAnother reports whether a length is the end of a cut of another variable than v.
func (p *Pass) boundsAnother(length ast.Expr, v *types.Var) bool {
	if n := p.Named(p.AssignedTo(length)); n != nil && !n.IsField() && syntax.Is[*ast.CallExpr](length) {
		return slices.ContainsFunc(p.Mentions(n), func(e ast.Expr) bool { return p.boundsAnother(e, v) })
	}
	cut, ok := p.Parent(length).(*ast.SliceExpr)
	return ok && cut.High == length && p.Named(cut.X) != v && slices.ContainsFunc(p.Values(v), func(e ast.Expr) bool { return p.Same(p.Origin(e), cut.X) })
}

// isReassigned reports whether e is cut or appended to only to be assigned to itself.
func (p *Pass) isReassigned(e ast.Expr) bool {
	assign, ok := p.StatementOf(e).(*ast.AssignStmt)
	return ok && slices.ContainsFunc(assign.Rhs, func(value ast.Expr) bool {
		return syntax.Within(value, e.Pos()) && p.FeedsItself(value, e) && p.Same(p.Origin(value), e)
	})
}
