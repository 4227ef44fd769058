package bug

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// lostAppend is an append whose result stays in a copy of the header: a parameter,
// a value receiver, a range value, a map's value or a variable that shadows another.
var lostAppend = &Kind{
	Name:    "lost-append",
	Summary: "an append to a copy of a header",
	Lesson:  classicLesson,
	Forms: map[string]Wording{
		"parameter": {"{func} appended to its own copy of the header, so the caller's slice keeps its old len.", "Return the new slice and assign it in the caller, or pass a pointer to the slice."},
		"receiver":  {"{func} has a value receiver, so it appended to a copy of {name}, and the caller's keeps its old len.", byPointer},
		"range":     {"{name} belongs to the loop's copy of an element, so the element does not get this append.", useIndex},
		"element":   {"{name} is a copy of a header, made on {other}, so the original does not get this append.", storeBack},
		"shadow":    {"This := declares a new {name}, so the {name} of {other} does not change.", "Assign with = in place of :=."},
		"dropped":   {"The call on {other} drops the result of this append, so {name} keeps its old len.", "Assign the result."},
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		return sensorIf(p.appendToCopy(n) != nil || p.shadowIn(n) != nil || p.dropOf(n).call != nil, Reach)
	},
	Judge: func(p *Pass) {
		for s := range p.sighted(probe.Ran) {
			if d := p.dropOf(s.Node); d.call != nil && d.losesAppend(p) {
				p.report(s, Suspect{Form: "dropped", Evidence: Seen, Node: d.change, Other: d.call, Name: p.Text(d.slice), Cure: p.assigned(d)})
			} else if name := p.shadowIn(s.Node); name != nil {
				p.report(s, Suspect{Form: "shadow", Evidence: Seen, Name: name.Name, Other: p.Declaration(p.shadowed(name)), Cure: p.unshadowed(name)})
			} else if target := p.appendToCopy(s.Node); target != nil {
				p.report(s, p.inVain(target, s.Node))
			}
		}
	},
}

// appendToCopy returns the slice that a statement appends to in vain, or nil.
func (p *Pass) appendToCopy(n ast.Node) ast.Expr {
	target, call := p.selfAppend(n)
	if call == nil || p.copyForm(p.StorageOf(target)) == "" || p.fateOf(target, n) == used && !p.wasForTheOriginal(target, n) {
		return nil
	}
	if !p.Same(call.Args[0], target) && (p.Emptied(call.Args[0]) || p.writesThrough(call)) || p.isFilledInPlace(p.StorageOf(target)) {
		return nil
	}
	return target
}

// isFilledInPlace reports whether a variable's appends refill the array that it was given.
func (p *Pass) isFilledInPlace(v *types.Var) bool {
	return p.rotates(v) || slices.ContainsFunc(p.Values(v), func(e ast.Expr) bool { return p.Emptied(e) })
}

// selfAppend takes apart "s = append(s, …)", also where s is cut first.
func (p *Pass) selfAppend(n ast.Node) (target ast.Expr, call *ast.CallExpr) {
	assign, ok := n.(*ast.AssignStmt)
	if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 || !p.InList(n) || !p.Appends(assign.Rhs[0]) {
		return nil, nil
	}
	target, call = assign.Lhs[0], assign.Rhs[0].(*ast.CallExpr)
	if !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return p.Same(p.Origin(arg), target) }) {
		return nil, nil
	}
	return target, call
}

// shadowIn returns the slice that a statement declares where it was meant to assign to one further out, or nil.
func (p *Pass) shadowIn(n ast.Node) *ast.Ident {
	assign, ok := n.(*ast.AssignStmt)
	if !ok || assign.Tok != token.DEFINE || !p.InList(n) {
		return nil
	}
	for _, target := range assign.Lhs {
		name := target.(*ast.Ident)
		outer := p.shadowed(name)
		if outer == nil || !p.isReadOutside(outer, p.Info.Defs[name].Parent()) {
			continue
		}
		if value := p.ValueOf(name); p.staysEmpty(outer) || p.Origin(value) != value && p.Named(p.Origin(value)) == outer && p.isInVain(name, outer) {
			return name
		}
	}
	return nil
}

// isInVain allows for a loop that prints one base with each of several endings.
func (p *Pass) isInVain(name *ast.Ident, outer *types.Var) bool {
	f, loop := p.fateOf(name, p.Parent(name)), p.LoopAround(name)
	return f == unused || f == lookedAt && (loop == nil || syntax.Within(loop, outer.Pos()))
}

func (p *Pass) shadowed(name *ast.Ident) *types.Var {
	inner, _ := p.Info.Defs[name].(*types.Var)
	if inner == nil || inner.Parent() == nil || !p.IsSlice(name) {
		return nil
	}
	_, found := inner.Parent().Parent().LookupParent(name.Name, name.Pos())
	if outer, ok := found.(*types.Var); ok && p.Declaration(outer) != nil && types.Identical(outer.Type(), inner.Type()) {
		return outer
	}
	return nil
}

func (p *Pass) isReadOutside(v *types.Var, scope *types.Scope) bool {
	return v.Kind() == types.ResultVar || slices.ContainsFunc(p.Mentions(v), func(e ast.Expr) bool {
		return !p.IsTarget(e) && (e.Pos() >= scope.End() || v.Kind() == types.PackageVar && e.Pos() < scope.Pos())
	})
}

// staysEmpty reports whether a slice is never given an element.
func (p *Pass) staysEmpty(v *types.Var) bool {
	addressed := slices.ContainsFunc(p.Mentions(v), func(e ast.Expr) bool { return p.Addressed(p.Parent(e)) == e })
	declaredPlainly := syntax.Is[*ast.ValueSpec](p.Parent(p.Declaration(v))) || syntax.Is[*ast.AssignStmt](p.Parent(p.Declaration(v)))
	return declaredPlainly && !addressed && !slices.ContainsFunc(p.Values(v), func(e ast.Expr) bool { return !p.isEmpty(e) })
}

func (p *Pass) isEmpty(e ast.Expr) bool {
	if literal, ok := e.(*ast.CompositeLit); ok {
		return len(literal.Elts) == 0
	}
	return p.Info.Types[e].IsNil() || p.Calls(e, "make") && p.IsSlice(e) && p.IsZero(e.(*ast.CallExpr).Args[1])
}

// unshadowed declares first whatever else the statement declares.
func (p *Pass) unshadowed(name *ast.Ident) *Cure {
	assign := p.Parent(name).(*ast.AssignStmt)
	c := p.edited(assign, p.replace(assign.TokPos, assign.TokPos+2, "="))
	for _, target := range assign.Lhs {
		if v := p.Info.Defs[target.(*ast.Ident)]; v != nil && target != name && !syntax.IsBlank(target) {
			c.Edits = append(c.Edits, p.lineBefore(assign, "var %s %s", v.Name(), p.typeText(v.Type(), assign)))
		}
	}
	return c
}
