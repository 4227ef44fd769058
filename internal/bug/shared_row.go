package bug

import (
	"go/ast"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// sharedRow is one slice that is made every row of a table, so that a write to one shows in all.
var sharedRow = &Kind{
	Name:    "shared-row",
	Summary: "one slice used as every row",
	Lesson:  sharingLesson,
	Forms: map[string]Wording{
		"": {"Each row is the same slice, {name}, so a write to one shows in all of them.", "Make or clone a slice for each row."},
	},
	Watch: func(p *Pass, n ast.Node) Sensor { return sensorIf(p.isEveryRow(n) || p.tableRepeating(n) != nil, Keep) },
	Judge: func(p *Pass) {
		for s := range p.sighted(probe.Repeated, probe.Refilled, probe.Changed) {
			e := s.Node.(ast.Expr)
			if table := p.tableRepeating(e); table != nil && p.holdsWritten(table) {
				p.report(s, Suspect{Node: table, Name: p.Text(e), Cure: p.withOwnRows(table).importing("slices")})
			} else if (s.What == probe.Repeated || s.OtherNode == e) && p.isEveryRow(e) && p.reaches(e, p.writes) {
				p.report(s, Suspect{Name: p.Text(e), Cure: p.cloned(e)})
			}
		}
	},
}

// isEveryRow reports whether a loop puts the same variable into each element of something. If that is
// a field of the element, it may be there to be shared: it is, if the variable is read as well.
func (p *Pass) isEveryRow(n ast.Node) bool {
	e, _ := n.(ast.Expr)
	v, loop := p.RootVar(e), p.LoopAround(n)
	if v == nil || loop == nil || syntax.Within(loop, v.Pos()) || !p.IsSlice(e) || !isPlain(p.uncut(e)) || p.Named(p.uncut(e)) == nil {
		return false
	}
	target, _ := p.AssignedTo(e).(*ast.SelectorExpr)
	inField := target != nil && p.InElement(target) || p.isStored(e) && !syntax.Is[*ast.CallExpr](p.Parent(e)) && p.AssignedTo(e) == nil
	return p.containerOf(e) != nil || inField && !slices.ContainsFunc(p.Mentions(p.Named(p.uncut(e))), p.readsElements)
}

func (p *Pass) isRepeatedAsAny(e ast.Expr) bool {
	return !p.IsSlice(e) && p.containerOf(e) != nil && p.LoopAround(e) != nil
}

// tableRepeating returns the literal that names the row n for a second time, or the call that repeats
// it: to slices.Repeat, or to a generic function that puts it into each element.
func (p *Pass) tableRepeating(n ast.Node) ast.Expr {
	row, _ := n.(ast.Expr)
	literal, listed := p.Parent(n).(*ast.CompositeLit)
	switch call, _ := p.Parent(n).(*ast.CallExpr); {
	case !p.IsSlice(row) || !p.Info.Types[row].IsValue():
	case call != nil && p.rowsOf(call) != nil && slices.ContainsFunc(p.Mentions(p.Receives(row)), p.isRepeatedAsAny):
		return call
	case !listed || !p.IsSlice(literal) || p.rowsOf(literal) == nil:
	case p.Calls(p.Parent(literal), "slices.Repeat"):
		return p.Parent(literal).(ast.Expr)
	case slices.ContainsFunc(literal.Elts, func(e ast.Expr) bool { return e.Pos() < n.Pos() && p.Named(e) != nil && p.Same(e, row) }):
		return literal
	}
	return nil
}
