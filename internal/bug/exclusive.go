package bug

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// This file spares the program a run where the source shows that no cure could matter.

// changesOnlyItself reports whether a call's result replaces its slice, and no other header can hold that array.
func (p *Pass) changesOnlyItself(call *ast.CallExpr) bool {
	slice := p.Origin(call)
	v := p.Named(slice)
	if v == nil || !p.FeedsItself(call, slice) || !p.IsSlice(slice) || syntax.IsParam(v) || p.Declaration(v) == nil || syntax.Is[*ast.RangeStmt](p.Parent(p.Declaration(v))) {
		return false
	}
	borrows := slices.ContainsFunc(p.Values(v), func(e ast.Expr) bool { return !p.IsFresh(e) && !p.FeedsItself(e, p.Origin(e)) })
	leaks := slices.ContainsFunc(p.Mentions(v), func(e ast.Expr) bool {
		return !p.IsTarget(e) && !p.isReassigned(e) && !p.isConsumedWhole(e) && (v.Kind() != types.LocalVar || p.Follows(call, e, v))
	})
	copied := v.IsField() && p.isCopiedWithItsStruct(v)
	return !borrows && !leaks && !copied
}

// isConsumedWhole is isConsumed for e and for any cut of it.
func (p *Pass) isConsumedWhole(e ast.Expr) bool {
	switch user := p.Parent(e).(type) {
	case *ast.SliceExpr, *ast.ParenExpr:
		return p.isConsumedWhole(user.(ast.Expr))
	case *ast.KeyValueExpr:
		return user.Key == e
	case *ast.IndexExpr:
		return !syntax.Is[*ast.UnaryExpr](p.Parent(user))
	case *ast.RangeStmt:
		return !syntax.Contains(user.Body, func(n ast.Node) bool { return p.Calls(n, "") || p.Appends(n) && p.Same(p.Origin(n.(ast.Expr)), e) })
	}
	return p.isConsumed(e)
}

// isCopiedWithItsStruct reports whether a struct with this field is ever copied, or built without naming it.
func (p *Pass) isCopiedWithItsStruct(field *types.Var) bool {
	return p.Has(func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		if !ok || p.Info.Types[e].IsType() || !holdsField(p.Info.TypeOf(e), field) {
			return false
		}
		if literal, ok := e.(*ast.CompositeLit); ok {
			return len(literal.Elts) > 0 && !syntax.Is[*ast.KeyValueExpr](literal.Elts[0])
		}
		user := p.Parent(e)
		sel, selects := user.(*ast.SelectorExpr)
		byValue := selects && p.Info.Selections[sel] != nil && p.Info.Selections[sel].Kind() != types.FieldVal && p.Addressed(sel) == nil
		return byValue || !selects && !syntax.Is[*ast.UnaryExpr](user) && !syntax.Is[*ast.ValueSpec](user) && !p.Prints(user) || p.AssignedTo(e) != nil
	})
}

func holdsField(t types.Type, field *types.Var) bool {
	if t == nil {
		return false
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		return holdsField(u.Elem(), field)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return f.Origin() == field || holdsField(f.Type(), field) })
	}
	return false
}

// isUsedAtOnce reports whether a variable that is lent a slice is done with it before the lender is called again.
func (p *Pass) isUsedAtOnce(e ast.Expr, loan *ast.CallExpr) bool {
	if !p.IsTarget(e) {
		e = p.AssignedTo(e)
	}
	name, _ := e.(*ast.Ident)
	v, _ := p.Info.Defs[name].(*types.Var)
	method, ok := loan.Fun.(*ast.SelectorExpr)
	if v == nil || !ok || v.Kind() != types.LocalVar || len(p.Mentions(v)) == 0 {
		return false
	}
	uses := p.Mentions(v)
	last := ast.Node(uses[len(uses)-1])
	for loop := p.LoopAround(last); loop != nil && !syntax.Within(loop, v.Pos()); loop = p.LoopAround(loop) {
		last = loop
	}
	between := func(n ast.Node) bool {
		return loan.End() <= n.Pos() && n.Pos() < max(last.End(), p.StatementOf(uses[len(uses)-1]).End())
	}
	return !slices.ContainsFunc(uses, func(use ast.Expr) bool { return !p.isConsumedWhole(use) || p.FuncAt(use) != p.FuncAt(e) }) &&
		!syntax.Contains(p.FuncAt(e), func(n ast.Node) bool {
			id, _ := n.(*ast.Ident)
			return between(n) && (p.Calls(n, "") || syntax.Is[*ast.DeferStmt](n) || id != nil && p.RootVar(id) == p.RootVar(method.X))
		})
}
