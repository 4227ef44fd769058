package bug

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// writesThrough reports whether a call is there to change the array, which is then read by another name.
// At most the length of its result is wanted:
//
//	out := s[:0]; out = append(out, x); return len(out)
func (p *Pass) writesThrough(call *ast.CallExpr) bool {
	start := call.Args[0]
	v := p.Named(p.AssignedTo(call))
	if first := p.ValueOf(p.Declaration(v)); first != nil && p.FeedsItself(call, start) {
		start = first
	}
	var isUsed, isMeasured bool
	for _, use := range p.usesOf(call) {
		switch user := p.Parent(use); {
		case p.Calls(user, "len"):
			isMeasured = isMeasured || p.isLengthWanted(user.(ast.Expr))
		case p.RootVar(use) == v && use.Pos() < call.End(), p.indexes(use) &&
			syntax.Within(p.LoopAround(call), use.Pos()):
		case p.isStored(use), p.isReturned(use):
			return false
		default:
			isUsed = isUsed || p.reads(use) && !p.isReassigned(use)
		}
	}
	cut, _ := start.(*ast.SliceExpr)
	isWindow := cut != nil && cut.Low != nil && cut.High != nil && p.Same(cut.Low, cut.High) && !p.IsZero(cut.Low)
	return isWindow || !isUsed && (isMeasured || p.Emptied(start) || v != nil && p.isFilledInPlace(v))
}

// isLengthWanted reports whether a length is kept, bounds a cut, or is returned to a caller that does more than print
// it.
func (p *Pass) isLengthWanted(length ast.Expr) bool {
	if p.isReturned(length) {
		return slices.ContainsFunc(p.CallsTo(p.FuncOf(length)), func(call *ast.CallExpr) bool {
			return p.reaches(call, func(use ast.Expr) bool {
				return !p.Prints(p.Parent(use)) && p.Receives(use) == nil
			})
		})
	}
	return p.AssignedTo(length) != nil || syntax.Is[*ast.SliceExpr](p.Parent(length))
}

// isFilledInPlace reports whether a variable's appends refill the array that it was given: it
// starts as s[:0], or it loses an element and gains one, so that the caller's length still fits.
func (p *Pass) isFilledInPlace(v *types.Var) bool {
	values := p.Values(v)
	rotates := len(values) == 2 && p.Appends(values[1]) && !p.deletes(values[1].(*ast.CallExpr)) &&
		(p.Resizes(values[0]) || p.Appends(values[0]) && p.deletes(values[0].(*ast.CallExpr)))
	return rotates || slices.ContainsFunc(values, func(e ast.Expr) bool { return p.Emptied(e) })
}
