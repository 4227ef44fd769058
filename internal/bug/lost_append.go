package bug

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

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
		"parameter": {"{func} appended to its own copy of the header, so the caller's slice keeps its old len.",
			"Return the new slice and assign it in the caller, or pass a pointer to the slice."},
		"receiver": {
			"{func} has a value receiver, so it appended to a copy of {name}, and the caller's keeps its old len.",
			byPointer,
		},
		"range": {"{name} belongs to the loop's copy of an element, so the element does not get this append.",
			useIndex},
		"element": {"{name} is a copy of a header, made on {other}, so the original does not get this append.",
			storeBack},
		"shadow": {"This := declares a new {name}, so the {name} of {other} does not change.",
			"Assign with = in place of :=."},
		"dropped": {"The call on {other} drops the result of this append, so {name} keeps its old len.",
			"Assign the result."},
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		return sensorIf(p.appendToCopy(n) != nil || p.shadowIn(n) != nil, Reach)
	},
	Judge: func(p *Pass) {
		for s := range p.observed(probe.Ran) {
			if d := p.dropOf(s.Node); p.Calls(d.change, "append") {
				p.report(s, Suspect{Form: "dropped", Evidence: Seen, Node: d.change,
					Other: d.call, Name: p.Text(d.slice), Cure: p.assigned(d)})
			} else if name := p.shadowIn(s.Node); name != nil {
				p.report(s, Suspect{Form: "shadow", Evidence: Seen, Name: name.Name,
					Other: p.Declaration(p.shadowed(name)), Cure: p.unshadowed(name)})
			} else if target := p.appendToCopy(s.Node); target != nil {
				p.changeOf(target, s.Node).judgeAppend(s)
			}
		}
	},
}

// appendToCopy returns s for a statement "s = append(s, …)" where s is in a copy, or nil.
func (p *Pass) appendToCopy(n ast.Node) ast.Expr {
	assign, ok := n.(*ast.AssignStmt)
	if !ok || !p.InList(n) {
		return nil
	}
	if target := p.appendedTo(assign.Rhs[0]); target == assign.Lhs[0] && p.copyForm(p.StorageOf(target)) != "" {
		return target
	}
	return nil
}

// appendedTo returns s for the call in "s = append(s, …)", also where s is cut first, or nil.
func (p *Pass) appendedTo(e ast.Expr) ast.Expr {
	call, _ := p.bare(e).(*ast.CallExpr)
	target := p.AssignedTo(e)
	if call != nil && target != nil && p.Appends(call) &&
		slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return p.Same(p.Origin(arg), target) }) {
		return target
	}
	return nil
}

func (c *change) judgeAppend(cause Observation) {
	call := c.ValueOf(c.target).(*ast.CallExpr)
	recurses := slices.ContainsFunc(c.reads, func(read ast.Expr) bool { return c.Receives(read) == c.copy })
	isWorkingCopy := c.IsClipped(call.Args[0]) || c.IsFresh(call)
	switch {
	case c.isFilledInPlace(c.copy) || !c.Same(call.Args[0], c.target) && c.writesThrough(call):
	case c.reads == nil:
		c.report(cause, true)
	case isWorkingCopy || !c.allUses(c.staysHere):
	case recurses: // a path that is passed down is read on the way, and an accumulator is not
		if c.allUses(c.measures) && c.originals() != nil {
			c.report(cause, true)
		}
	case c.IsSlice(c.collectionOf(c.copy)) || c.rangeOf(c.copy) != nil:
		c.report(cause, c.isUpdate())
	default:
		c.report(cause, c.wasForTheOriginal(call))
	}
}

// wasForTheOriginal reports whether an append, whose result is only read on the spot, was meant to last.
func (c *change) wasForTheOriginal(call *ast.CallExpr) bool {
	fn, originals := c.FuncOf(c.Declaration(c.copy)), c.originals()
	addsInput := slices.ContainsFunc(call.Args[1:], func(e ast.Expr) bool { return c.Info.Types[e].Value == nil })
	switch lookedUp := c.collectionOf(c.copy); {
	case c.allUses(c.measures): // it only reports the new length
		return !syntax.Is[*ast.Ident](c.ValueOf(c.Declaration(c.copy)))
	case lookedUp != nil: // a map's value, in a map that nothing else fills
		return c.isShownAsItIs() || addsInput &&
			(!c.answers(fn) || !slices.ContainsFunc(c.Mentions(c.Named(lookedUp)), c.fills))
	case !syntax.IsParam(c.copy):
		return false
	}
	isKept := originals != nil || c.copy.Kind() == types.RecvVar
	isFedInALoop := slices.ContainsFunc(c.CallsTo(fn), func(call *ast.CallExpr) bool {
		loop, fed := c.LoopAround(call), c.Named(c.passed(call, fn, c.copy))
		return loop != nil && fed != nil && !syntax.Within(loop, fed.Pos())
	})
	return originals != nil && c.isShownAsItIs() || slices.ContainsFunc(originals, c.staysEmpty) ||
		addsInput && isKept && (!c.answers(fn) || isFedInALoop)
}

// isShownAsItIs reports whether the changed slice is only looked at, and no library makes anything of it.
func (c *change) isShownAsItIs() bool {
	return c.allUses(func(use ast.Expr) bool {
		return c.looks(use) && (c.Prints(c.Parent(use)) || !strings.Contains(c.Callee(c.Parent(use)), "."))
	})
}

// shadowIn returns the slice that a statement declares where it was meant to assign to one further out, or nil.
func (p *Pass) shadowIn(n ast.Node) *ast.Ident {
	for _, name := range p.declaredBy(n) {
		outer := p.shadowed(name)
		isReadOutside := slices.ContainsFunc(p.Mentions(outer), func(e ast.Expr) bool {
			return !p.IsTarget(e) && (e.Pos() >= n.End() || outer.Kind() == types.PackageVar)
		})
		if outer == nil || !isReadOutside && outer.Kind() != types.ResultVar {
			continue
		}
		// A loop may print one base with each of several endings.
		c, value, loop := p.changeOf(name, n), p.ValueOf(name), p.LoopAround(n)
		isInVain := c.allUses(c.measures) || c.allUses(c.looks) && (loop == nil || syntax.Within(loop, outer.Pos()))
		if p.staysEmpty(outer) || p.Origin(value) != value && p.Named(p.Origin(value)) == outer && isInVain {
			return name
		}
	}
	return nil
}

// declaredBy returns the variables that a statement declares with values.
func (p *Pass) declaredBy(n ast.Node) (names []*ast.Ident) {
	if !p.InList(n) || !syntax.Is[*ast.AssignStmt](n) && !syntax.Is[*ast.DeclStmt](n) {
		return nil
	}
	for inner := range ast.Preorder(n) {
		if name, ok := inner.(*ast.Ident); ok && p.declares(name) && p.StatementOf(name) == n &&
			p.ValueOf(name) != nil {
			names = append(names, name)
		}
	}
	return names
}

func (p *Pass) shadowed(name *ast.Ident) *types.Var {
	outer, _ := p.LookUp(name.Name, name.Pos()).(*types.Var)
	if p.IsSlice(name) && p.Declaration(outer) != nil && types.Identical(outer.Type(), p.Info.TypeOf(name)) {
		return outer
	}
	return nil
}

// staysEmpty reports whether a slice is never given an element.
func (p *Pass) staysEmpty(v *types.Var) bool {
	isAddressed := slices.ContainsFunc(p.Mentions(v), func(e ast.Expr) bool { return p.Addressed(p.Parent(e)) == e })
	isGiven := syntax.Is[*ast.Field](p.Parent(p.Declaration(v))) || p.rangeOf(v) != nil
	return !isGiven && !isAddressed && !slices.ContainsFunc(p.Values(v), func(e ast.Expr) bool { return !p.isEmpty(e) })
}

func (p *Pass) isEmpty(e ast.Expr) bool {
	if literal, ok := e.(*ast.CompositeLit); ok {
		return len(literal.Elts) == 0
	}
	return p.Info.Types[e].IsNil() || p.Calls(e, "make") && p.IsSlice(e) && p.IsZero(e.(*ast.CallExpr).Args[1])
}

// unshadowed assigns, and declares first whatever else the statement declares.
func (p *Pass) unshadowed(name *ast.Ident) *Cure {
	assign, ok := p.Parent(name).(*ast.AssignStmt)
	if !ok {
		return nil
	}
	c := p.edited(assign, p.replace(assign.TokPos, assign.TokPos+2, "="))
	for _, other := range p.declaredBy(assign) {
		if other != name && !syntax.IsBlank(other) {
			c.Edits = append(c.Edits, p.lineBefore(assign, "var %s %s",
				other.Name, p.typeText(p.Info.TypeOf(other), assign)))
		}
	}
	return c
}
