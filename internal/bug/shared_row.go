package bug

import (
	"go/ast"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// sharedRow is one slice that a loop makes every row of a table, so that a write to one shows in all.
var sharedRow = &Kind{
	Name:    "shared-row",
	Summary: "one slice used as every row",
	Lesson:  sharingLesson,
	Forms: map[string]Wording{
		"": {"Each row is the same slice, {name}, so a write to one shows in all of them.", "Make or clone a slice for each row."},
	},
	Watch: func(p *Pass, n ast.Node) Sensor { return sensorIf(p.isEveryRow(n), Keep) },
	Judge: func(p *Pass) {
		for s := range p.sighted(probe.Repeated) {
			if e := s.Node.(ast.Expr); p.isEveryRow(e) && p.reaches(e, p.writes) {
				p.report(s, Suspect{Name: p.Text(e), Cure: p.cloned(e)})
			}
		}
	},
}

func (p *Pass) isEveryRow(n ast.Node) bool {
	name, ok := n.(*ast.Ident)
	if !ok || !p.IsSlice(name) || p.containerOf(name) == nil || p.Named(name) == nil {
		return false
	}
	loop := p.LoopAround(name)
	return loop != nil && !syntax.Within(loop, p.Named(name).Pos())
}
