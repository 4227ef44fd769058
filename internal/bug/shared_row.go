package bug

import (
	"go/ast"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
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
			switch isRepeated := p.saw(s.e, probe.Repeated); {
			case !s.isWritten:
			case isRepeated && p.tableOf(s.e) == s.e && p.mayRepeatRow(s.e):
				s.accuse(Suspect{Form: "table"})
			case (isRepeated || p.saw(s.e, probe.Refilled)) && p.isEveryRow(s.e):
				s.accuse(Suspect{})
			}
		}
	},
}

// isEveryRow reports whether a loop puts one variable, and not a cut of it, into each element of something.
func (p *Pass) isEveryRow(e ast.Expr) bool {
	return p.Named(e) != nil && p.IsSlice(e) && p.LoopAround(e) != nil && p.containerOf(e) != nil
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
