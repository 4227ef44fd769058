package bug

import (
	"go/ast"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// droppedResult is a call that returns the new slice, made as though it changed the old one.
var droppedResult = &Kind{
	Name:    "dropped-result",
	Summary: "a dropped result of slices.Delete or the like",
	Lesson:  classicLesson,
	Forms: map[string]Wording{
		"": {"{func} returns the new slice, and that is dropped, so {name} keeps its old len.", "Assign the result."},
	},
	Watch: func(p *Pass, n ast.Node) Sensor { return sensorIf(p.dropOf(n).call != nil, Reach) },
	Judge: func(p *Pass) {
		for s := range p.observed(probe.Ran) {
			if d := p.dropOf(s.Node); d.call != nil && !p.Calls(d.change, "append") {
				p.report(s, Suspect{Evidence: Seen, Name: p.Text(d.slice),
					Func: p.Text(d.call.Fun), Cure: p.assigned(d)})
			}
		}
	},
}

// drop is a call whose result is thrown away.
type drop struct {
	call  *ast.CallExpr
	slice ast.Expr // the argument that the result should replace
	// change is what made the result: the call itself, or an expression in the program's function.
	change ast.Expr
}

func (p *Pass) dropOf(n ast.Node) drop {
	var call *ast.CallExpr
	switch stmt := n.(type) {
	case *ast.ExprStmt:
		call, _ = stmt.X.(*ast.CallExpr)
	case *ast.AssignStmt:
		call, _ = stmt.Rhs[0].(*ast.CallExpr)
	}
	if call == nil || !syntax.Discards(n) || !p.InList(n) {
		return drop{}
	}
	if (p.Resizes(call) || p.Appends(call)) && p.assignable(p.bare(call.Args[0])) {
		return drop{call, p.bare(call.Args[0]), call}
	}
	if fn, own := p.Called(call); own && fn.Signature.Results().Len() == 1 {
		for _, result := range p.Returned(fn) {
			v := p.StorageOf(p.Origin(result))
			if !p.holdsSlices(result) { // a pointer leads to the change in any case
				continue
			}
			if change := p.resizing(result); change != nil && syntax.IsParam(v) && p.assignable(p.passed(call, fn, v)) {
				return drop{call, p.passed(call, fn, v), change}
			}
		}
	}
	return drop{}
}

// resizing returns the append or cut by which a result differs from the parameter that it comes from, or nil.
func (p *Pass) resizing(result ast.Expr) ast.Expr {
	if p.Origin(result) != result {
		return result
	}
	for _, use := range p.Mentions(p.StorageOf(result)) {
		target, _ := p.Selected(use)
		if value := p.ValueOf(target); value != nil && p.IsSlice(target) && p.Origin(value) != value &&
			p.Same(p.Origin(value), target) {
			return value
		}
	}
	return nil
}

// assigned cures a drop, unless the new slice would only be lost one call further out.
func (p *Pass) assigned(d drop) *Cure {
	stmt, v := p.Parent(d.call), p.StorageOf(d.slice)
	if syntax.IsParam(v) && !slices.ContainsFunc(p.Mentions(v), func(e ast.Expr) bool {
		return e.Pos() >= stmt.End()
	}) {
		return nil
	}
	return p.edited(stmt, p.replace(stmt.Pos(), d.call.Pos(), p.Text(d.slice)+" = "))
}
