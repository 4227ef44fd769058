package bug

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/bug/intent"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// This file decides whether a change to a copy was meant for the original.

// inVain describes a change to a copy.
func (p *Pass) inVain(target ast.Expr, stmt ast.Node) Suspect {
	v, fn := p.StorageOf(target), p.FuncOf(target)
	s := Suspect{Form: p.copyForm(v), Evidence: Seen, Name: p.Text(target), Func: fn.Name, Other: p.Declaration(v), Cure: p.writtenBack(v, stmt)}
	if p.fateOf(target, stmt) != unused && (!p.wasForTheOriginal(target, stmt) || intent.Showing.In(fn.Name) && !p.isOnlyMeasured(v, p.readsAfter(target, stmt))) {
		s.Evidence = MayBeMeant
	}
	return s
}

// wasForTheOriginal reports whether a change to a copy, which is then read, was meant
// to last: the copy is not the function's product, and the original is read afterwards.
func (p *Pass) wasForTheOriginal(target ast.Expr, stmt ast.Node) bool {
	v, reads := p.StorageOf(target), p.readsAfter(target, stmt)
	fn, looks := p.FuncOf(p.Declaration(v)), p.fateOf(target, stmt) != used
	all := func(wanted func(ast.Expr) bool) bool {
		return !slices.ContainsFunc(reads, func(e ast.Expr) bool { return !wanted(e) })
	}
	call, calls := p.ValueOf(target).(*ast.CallExpr)
	appends := calls && p.Appends(call)
	addsInput := appends && slices.ContainsFunc(call.Args[1:], func(e ast.Expr) bool { return p.Info.Types[e].Value == nil })
	originals := p.originalsRead(v)
	switch {
	case appends && (p.IsClipped(call.Args[0]) || p.IsFresh(call)):
		return false
	case p.sliceBehind(v) != nil:
		return looks && (appends || !p.IsTarget(target)) && p.isUpdateOf(p.sliceBehind(v), reads)
	case !syntax.IsParam(v) && !p.isMapValue(v):
		return appends && !syntax.Is[*ast.Ident](p.ValueOf(p.Declaration(v))) && p.isOnlyMeasured(v, reads)
	case looks && v.Kind() == types.RecvVar && fn.Signature.Params().Len() > 0 && !p.answers(fn):
		return true
	case (appends || v.Kind() == types.RecvVar && p.LoopAround(stmt) == nil) && p.isOnlyMeasured(v, reads):
		return true
	case !looks && !all(func(e ast.Expr) bool { return p.isReadOnTheSpot(e, v) }):
		return false
	case originals == nil:
		return addsInput && p.isSetOnlyBy(stmt, p.Named(target))
	}
	isLogged := looks && all(func(e ast.Expr) bool { return !strings.Contains(p.Callee(p.Parent(e)), ".") || p.Prints(p.Parent(e)) })
	return isLogged || addsInput && (!p.answers(fn) || p.isFedInALoop(fn, v) || p.isMapValue(v) && p.isWrittenNowhere(originals[0])) || slices.ContainsFunc(originals, p.staysEmpty)
}

// isOnlyMeasured reports whether no element of a changed copy is read, here or in the calls that it makes to itself.
func (p *Pass) isOnlyMeasured(v *types.Var, reads []ast.Expr) bool {
	recurses := func(e ast.Expr) bool { return p.Receives(e) == v }
	if slices.ContainsFunc(reads, recurses) {
		if reads = p.Mentions(v); p.originalsRead(v) == nil {
			return false
		}
	}
	return !slices.ContainsFunc(reads, func(e ast.Expr) bool { return !p.Calls(p.Parent(e), "len", "cap") && !recurses(e) && !p.onlyChanges(e) })
}

// sliceBehind returns what v is a copy of an element of, by a range or an index, unless that is a map's index.
func (p *Pass) sliceBehind(v *types.Var) ast.Expr {
	if p.copyForm(v) == "range" {
		return p.Parent(p.Declaration(v)).(*ast.RangeStmt).X
	}
	if element, ok := p.ValueOf(p.Declaration(v)).(*ast.IndexExpr); ok && p.IsSlice(element.X) {
		return element.X
	}
	return nil
}

// isUpdateOf reports whether a change to a copy of an element, which is only looked at, was for the
// slice: the new value is never shown, or its function has nothing else to give its caller.
func (p *Pass) isUpdateOf(slice ast.Expr, reads []ast.Expr) bool {
	shown := slices.ContainsFunc(reads, func(e ast.Expr) bool { return p.Enclosing(e, p.Prints) != nil && !p.Calls(p.Parent(e), "len", "cap") })
	return !shown || syntax.IsParam(p.RootVar(slice)) && !p.answers(p.FuncOf(slice))
}

// isFedInALoop reports whether a loop passes one variable for v again and again, which is read once the loop is over.
func (p *Pass) isFedInALoop(fn syntax.Func, v *types.Var) bool {
	return slices.ContainsFunc(p.CallsTo(fn), func(call *ast.CallExpr) bool {
		loop, fed := p.LoopAround(call), p.Named(syntax.Passed(call, fn, v))
		return loop != nil && fed != nil && !syntax.Within(loop, fed.Pos()) && slices.ContainsFunc(p.Mentions(fed), func(e ast.Expr) bool { return e.Pos() > loop.End() })
	})
}

// isSetOnlyBy reports whether v is a field that nothing but one statement ever gives a value.
func (p *Pass) isSetOnlyBy(stmt ast.Node, v *types.Var) bool {
	return v != nil && v.IsField() && !v.Exported() && !p.Has(func(n ast.Node) bool {
		e, _ := n.(ast.Expr)
		literal, inLiteral := p.Parent(n).(*ast.CompositeLit)
		return inLiteral && n != literal.Type && p.fieldOf(e) == v ||
			p.Named(e) == v && !syntax.Within(stmt, n.Pos()) && (p.IsWritten(e) || p.Addressed(p.Parent(e)) == e)
	})
}

// isMapValue reports whether a variable is a copy of a map's value.
func (p *Pass) isMapValue(v *types.Var) bool {
	lookUp, ok := p.ValueOf(p.Declaration(v)).(*ast.IndexExpr)
	return ok && syntax.Is[*types.Map](p.Underlying(lookUp.X))
}

// isWrittenNowhere reports whether no statement gives a map a value.
func (p *Pass) isWrittenNowhere(m *types.Var) bool {
	return !slices.ContainsFunc(p.Mentions(m), p.fills)
}

// originalsRead returns the variables and fields that v is a copy of, and that may be read after v's function.
func (p *Pass) originalsRead(v *types.Var) (originals []*types.Var) {
	if p.isMapValue(v) {
		if m := p.Named(p.ValueOf(p.Declaration(v)).(*ast.IndexExpr).X); m != nil {
			originals = append(originals, m)
		}
		return originals
	}
	fn := p.FuncOf(p.Declaration(v))
	for _, call := range p.CallsTo(fn) {
		arg := syntax.Passed(call, fn, v)
		if element, ok := arg.(*ast.IndexExpr); ok {
			arg = element.X
		}
		original := p.Named(arg)
		if original != nil && original != v && (call.Ellipsis.IsValid() || !fn.Signature.Variadic() || v.Kind() == types.RecvVar || v != fn.Signature.Params().At(fn.Signature.Params().Len()-1)) &&
			slices.ContainsFunc(p.Mentions(original), func(e ast.Expr) bool {
				return e != arg && p.Follows(e, call, original) && p.Receives(e) != v && !p.IsTarget(e)
			}) {
			originals = append(originals, original)
		}
	}
	return originals
}

// isReadOnTheSpot reports whether a use of a copy only works something out from it, and hands it on to nothing.
func (p *Pass) isReadOnTheSpot(e ast.Expr, v *types.Var) bool {
	call, passed := p.Parent(e).(*ast.CallExpr)
	if passed && !p.onlyLooks(e, 0) && (syntax.Discards(p.Parent(call)) || call.Ellipsis.IsValid() || p.Does(call, syntax.Streams)) || p.Addressed(p.Parent(e)) == e {
		return false
	}
	return !p.reaches(e, func(use ast.Expr) bool {
		return p.isStored(use) || p.writes(use) || p.Receives(use) == v || syntax.Is[*ast.ReturnStmt](p.Parent(use)) || p.FuncAt(use) != p.FuncAt(e) && p.Named(use) == v
	})
}
