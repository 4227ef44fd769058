package bug

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// This file tells a second name that is used as a copy from one that is a shorthand, a cursor or a new owner.

// isSecondName reports whether the whole of e, a slice or a struct, gets another name that is used as a value of its own.
func (p *Pass) isSecondName(e ast.Expr) bool {
	if !isPlain(p.uncut(e)) || p.RootVar(e) == nil {
		return false
	}
	source, target := p.Named(p.uncut(e)), p.Named(p.AssignedTo(e))
	isField, container := source != nil && source.IsField(), p.containerOf(e)
	switch {
	case isField && p.goesIntoTwin(e):
		return true
	case isField && syntax.Is[*ast.ReturnStmt](p.Parent(e)):
		return syntax.IsParam(p.RootVar(e)) && slices.ContainsFunc(p.CallsTo(p.FuncOf(e)), func(call *ast.CallExpr) bool {
			holder := p.Named(p.AssignedTo(call))
			return p.staysWhole(holder) && !p.isFilledThrough(holder)
		})
	case container != nil: // a history beside the state
		return isField && p.RootVar(container) == p.RootVar(e)
	case !p.staysWhole(target) || !p.isUsed(target, p.readsElements):
		return false
	case target.IsField():
		return p.RootVar(p.AssignedTo(e)) == p.RootVar(e)
	case target.Kind() == types.PackageVar:
		return source != nil && source.Kind() == types.PackageVar
	}
	showsWhole := p.isUsed(target, p.readsWhole) && (!syntax.IsParam(source) || !p.IsSlice(e))
	writesLater := func(use ast.Expr) bool { return p.writesBelow(use) && p.Follows(use, e, target) }
	return !p.isUsed(target, writesLater) || showsWhole || p.goesOn(e)
}

// uncut returns s for s[:], s[0:len(s)] and the like, which are taken for copies too.
func (p *Pass) uncut(e ast.Expr) ast.Expr {
	cut, ok := e.(*ast.SliceExpr)
	if ok && p.IsSlice(cut.X) && (cut.Low == nil || p.IsZero(cut.Low)) && (cut.High == nil || p.Text(cut.High) == "len("+p.Text(cut.X)+")") {
		return cut.X
	}
	return e
}

// goesIntoTwin reports whether a field is copied to the same field of another value, which the function returns.
func (p *Pass) goesIntoTwin(e ast.Expr) bool {
	field := p.Named(p.AssignedTo(e))
	if pair, ok := p.Parent(e).(*ast.KeyValueExpr); ok && pair.Value == e {
		field = p.fieldOf(pair)
	} else if syntax.Is[*ast.CompositeLit](p.Parent(e)) {
		field = p.fieldOf(e)
	}
	fn := p.FuncOf(e)
	return field == p.Named(e) && p.answers(fn) && types.Identical(fn.Signature.Results().At(0).Type(), p.RootVar(e).Type())
}

// staysWhole reports whether v is never cut down or appended to, as a cursor is, swapped, as one of two buffers is, or sorted.
func (p *Pass) staysWhole(v *types.Var) bool {
	return v != nil && v.Name() != "_" && !slices.ContainsFunc(p.Mentions(v), func(use ast.Expr) bool {
		part, _ := p.Selected(use)
		value := p.ValueOf(part)
		if value == nil {
			return p.sortOf(part) != nil
		}
		swapped := slices.ContainsFunc(p.Parent(part).(*ast.AssignStmt).Rhs, func(e ast.Expr) bool { return p.Same(e, part) })
		return swapped || p.IsSlice(part) && p.Same(p.Origin(value), part)
	})
}

// isFilledThrough reports whether v is only there for a loop to write the original through it.
func (p *Pass) isFilledThrough(v *types.Var) bool {
	return !p.isUsed(v, p.readsWhole) && p.isUsed(v, func(e ast.Expr) bool { return p.writesBelow(e) && p.LoopAround(e) != nil })
}

// isUsed reports whether v, or a field of it, has a use that is wanted, here or where it is passed.
func (p *Pass) isUsed(v *types.Var, wanted func(ast.Expr) bool) bool {
	return slices.ContainsFunc(p.Mentions(v), func(use ast.Expr) bool {
		part, _ := p.Selected(use)
		return !p.IsTarget(part) && p.reaches(part, func(e ast.Expr) bool { e, _ = p.Selected(e); return wanted(e) })
	})
}

// goesOn reports whether, after e has got a second name, its function reads it by the first, or stores the second back.
func (p *Pass) goesOn(e ast.Expr) bool {
	first := p.uncut(e)
	return slices.ContainsFunc(p.Mentions(p.RootVar(e)), func(use ast.Expr) bool {
		part, _ := p.Selected(use)
		if use.Pos() < e.End() || p.FuncAt(use) != p.FuncAt(e) || !probe.Overlap(p.Text(part), p.Text(first)) && !p.Same(part, first) {
			return false
		}
		return p.IsTarget(part) && p.Same(p.ValueOf(part), p.AssignedTo(e)) || p.Same(part, first) && p.Receives(part) != nil || p.readsElements(part)
	})
}

// element climbs from e to the innermost element or field that is taken from it, and reports whether that lies in a slice.
func (p *Pass) element(e ast.Expr) (_ ast.Expr, indexed bool) {
	for {
		e, _ = p.Selected(e)
		index, ok := p.Parent(e).(*ast.IndexExpr)
		if !ok || index.X != e {
			return e, indexed
		}
		e, indexed = index, indexed || p.IsSlice(e)
	}
}

// writesBelow reports whether a use changes an element of e, or of one of its rows.
func (p *Pass) writesBelow(e ast.Expr) bool {
	inner, indexed := p.element(e)
	return indexed && p.IsWritten(inner) || p.writes(inner) || syntax.Is[*ast.RangeStmt](p.Parent(inner)) && p.holdsWritten(inner)
}

func (p *Pass) readsElements(e ast.Expr) bool {
	inner, indexed := p.element(e)
	loop, ranged := p.Parent(inner).(*ast.RangeStmt)
	return ranged && loop.X == inner && loop.Value != nil || indexed && !p.IsSlice(inner) && !p.IsWritten(inner) || p.readsWhole(inner)
}

// readsWhole reports whether a slice, or a struct with one, is handed to a library or out of its function.
func (p *Pass) readsWhole(e ast.Expr) bool {
	if !p.IsSlice(e) && SlicesIn(p.File, e) == nil {
		return false
	}
	switch user := p.Parent(e).(type) {
	case *ast.CallExpr:
		return !p.Calls(user, "", "len", "cap") && !p.writes(e)
	case *ast.ReturnStmt, *ast.UnaryExpr:
		return true
	}
	return false
}
