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
		"": {"Each row is the same slice, {name}, so a write to one shows in all of them.",
			"Make or clone a slice for each row."},
		"table": {"The rows of {name} are one slice, so a write to one shows in all of them.",
			"Make or clone a slice for each row."},
	},
	Judge: func(p *Pass) {
		for _, s := range p.shares() {
			_, isRepeated := p.observationAt(s.e, probe.Repeated)
			if isRepeated && p.tableOf(s.e) == s.e && p.mayRepeatRow(s.e) && s.isWritten {
				s.accuse(Suspect{Form: "table"}, false)
			} else if (isRepeated || s.isRefilled()) && s.isWritten && p.isEveryRow(s.e) {
				s.accuse(Suspect{}, false)
			}
		}
	},
}

// isEveryRow reports whether one variable goes into each element of something. If that is a
// field of the element, it may be there to be shared: it is, if the variable is read as well.
func (p *Pass) isEveryRow(e ast.Expr) bool {
	v, loop := p.Named(e), p.LoopAround(e)
	if v == nil || loop == nil || syntax.Within(loop, v.Pos()) || !p.IsSlice(e) || !isPlain(p.bare(e)) {
		return false
	}
	inField := p.InElement(p.AssignedTo(e)) ||
		p.isStored(e) && p.AssignedTo(e) == nil && syntax.Is[*ast.AssignStmt](p.StatementOf(e))
	return p.containerOf(e) != nil || inField && !slices.ContainsFunc(p.Mentions(v), p.reads)
}

// mayRepeatRow reports whether e makes a table where its rows cannot be watched one by one:
// in a literal, in slices.Repeat, or in a generic function, which does not know that they are slices.
func (p *Pass) mayRepeatRow(e ast.Expr) bool {
	if literal, ok := e.(*ast.CompositeLit); ok {
		return p.IsSlice(e) && slices.ContainsFunc(literal.Elts, func(row ast.Expr) bool { return p.Named(row) != nil })
	}
	fn := p.FuncCalled(e)
	return p.Calls(e, "slices.Repeat") || p.Calls(e, "") && fn != nil && fn.Signature().TypeParams() != nil
}
