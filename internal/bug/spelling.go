package bug

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// This file lets every rule see through what only spells a value another way: parentheses,
// s[0:len(s)], a conversion, and a temporary. Its methods hide those of [syntax.File].
// All of these assign the result of an append to s:
//
//	s = append(s, x)
//	s = ints(append(s[:], x))
//	t := append(s, x); s = t

// operandOf returns what n only spells another way, or nil.
func (p *Pass) operandOf(n ast.Node) ast.Expr {
	switch n := n.(type) {
	case *ast.ParenExpr:
		return n.X
	case *ast.SliceExpr:
		fromStart := n.Low == nil || p.IsZero(n.Low)
		toEnd := n.High == nil || p.Text(n.High) == "len("+p.Text(n.X)+")"
		if fromStart && toEnd && !n.Slice3 && p.IsSlice(n.X) {
			return n.X
		}
	case *ast.CallExpr:
		if p.Calls(n, syntax.Conversion) && p.IsSlice(n) && p.IsSlice(n.Args[0]) {
			return n.Args[0]
		}
	}
	return nil
}

// wrapped returns the largest expression that spells e another way.
func (p *Pass) wrapped(e ast.Expr) ast.Expr {
	for e != nil && p.operandOf(p.Parent(e)) == e {
		e = p.Parent(e).(ast.Expr)
	}
	return e
}

// onlyUse returns the use of a variable that is declared only for the next statement to assign or return it, or nil.
func (p *Pass) onlyUse(name ast.Expr) ast.Expr {
	v := p.File.Named(name)
	if v == nil || v.Kind() != types.LocalVar || p.Declaration(v) != name || len(p.Mentions(v)) == 0 {
		return nil
	}
	mentions := p.Mentions(v)
	use := p.wrapped(mentions[0])
	passesOn := p.File.AssignedTo(use) != nil || syntax.Is[*ast.ReturnStmt](p.Parent(use))
	isOnly := syntax.Within(use, mentions[len(mentions)-1].Pos())
	if passesOn && isOnly && p.assignedOnce(v) != nil && p.Previous(p.StatementOf(use)) == p.StatementOf(name) {
		return use
	}
	return nil
}

// assignedOnce returns the value that a variable is declared with, if it never gets another.
func (p *Pass) assignedOnce(v *types.Var) ast.Expr {
	if values := p.File.Values(v); len(values) == 1 && p.File.AssignedTo(values[0]) == p.Declaration(v) {
		return values[0]
	}
	return nil
}

// bare returns the expression whose value e has.
func (p *Pass) bare(e ast.Expr) ast.Expr {
	if operand := p.operandOf(e); operand != nil {
		return p.bare(operand)
	}
	if v := p.File.Named(e); v != nil && p.Declaration(v) != e && p.onlyUse(p.Declaration(v)) != nil {
		return p.bare(p.assignedOnce(v))
	}
	return e
}

// used returns the expression that puts the value of e to use.
func (p *Pass) used(e ast.Expr) ast.Expr {
	e = p.wrapped(e)
	if use := p.onlyUse(p.File.AssignedTo(e)); use != nil {
		return p.used(use)
	}
	return e
}

// user returns the node that puts the value of e to use.
func (p *Pass) user(e ast.Expr) ast.Node { return p.Parent(p.used(e)) }

// AssignedTo returns the left side that a value goes to, or nil.
func (p *Pass) AssignedTo(e ast.Expr) ast.Expr { return p.File.AssignedTo(p.used(e)) }

// ValueOf returns the value that a left side gets, or nil.
func (p *Pass) ValueOf(target ast.Expr) ast.Expr { return p.bare(p.File.ValueOf(target)) }

// Values returns all that is assigned to a variable or a field.
func (p *Pass) Values(v *types.Var) []ast.Expr { return xslices.Map(p.File.Values(v), p.bare) }

// Returned returns the values that a function returns.
func (p *Pass) Returned(fn syntax.Func) []ast.Expr { return xslices.Map(p.File.Returned(fn), p.bare) }

// Named returns the variable or field that e is, or nil.
func (p *Pass) Named(e ast.Expr) *types.Var { return p.File.Named(p.bare(e)) }

// Same reports whether two expressions are the same variable or the same part of one.
func (p *Pass) Same(a, b ast.Expr) bool { return p.File.Same(p.bare(a), p.bare(b)) }

// Origin strips from e whatever may keep its array.
func (p *Pass) Origin(e ast.Expr) ast.Expr { return p.File.Origin(p.bare(e)) }

// FeedsItself reports whether e, made from source, is assigned back to source.
func (p *Pass) FeedsItself(e, source ast.Expr) bool {
	target := p.AssignedTo(e)
	return target != nil && p.Same(target, source)
}

// Receives returns the parameter, of one of the program's own functions, that e is passed as or among, or nil.
func (p *Pass) Receives(e ast.Expr) *types.Var {
	e = p.wrapped(e)
	if call, ok := p.Parent(e).(*ast.CallExpr); ok {
		if fn, own := p.Called(call); own && fn.Signature.Variadic() {
			last := fn.Signature.Params().Len() - 1
			if slices.Index(call.Args, e) > last {
				e = call.Args[last]
			}
		}
	}
	return p.File.Receives(e)
}

// passed returns the value that a call gives for a parameter, or nil.
func (p *Pass) passed(call *ast.CallExpr, fn syntax.Func, param *types.Var) ast.Expr {
	return p.bare(syntax.Passed(call, fn, param))
}
