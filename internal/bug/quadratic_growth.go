package bug

import (
	"go/ast"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// quadraticGrowth is a slice that is copied whole for every few elements that it
// gains. Its cure changes no output, so the evidence is the count of copies.
var quadraticGrowth = &Kind{
	Name:    "quadratic-growth",
	Summary: "a slice copied whole at each addition",
	Lesson:  "13-preallocating",
	Forms: map[string]Wording{
		"": {
			"{name} was copied whole {count} times on its way to len {len}, " +
				"so the work grows with the square of its length.",
			"Let append grow it, which multiplies the capacity. To build it from the front, append and then reverse.",
		},
	},
	Watch: func(p *Pass, n ast.Node) Sensor { return sensorIf(p.reshapes(n), Assign) },
	Judge: func(p *Pass) {
		for s := range p.observed(probe.Recopied) {
			suspect := Suspect{Evidence: Seen, Name: p.Text(s.Node), Len: s.Len, Count: s.Count}
			if call, ok := p.ValueOf(s.Node.(ast.Expr)).(*ast.CallExpr); ok {
				if fn, own := p.Called(call); own && len(p.Returned(fn)) == 1 { // that is where the copy is made
					suspect.Node, suspect.Other = p.Returned(fn)[0], s.Node
				}
			}
			if p.keepsVersions(s.Node.(ast.Expr)) {
				suspect.Evidence = MayBeMeant
			}
			p.report(s, suspect)
		}
	},
}

// keepsVersions reports whether each copy is stored, so that none is made in vain.
func (p *Pass) keepsVersions(target ast.Expr) bool {
	names := slices.Concat(p.Mentions(p.Named(target)), p.Mentions(p.Named(p.ValueOf(target))))
	return slices.ContainsFunc(names, func(e ast.Expr) bool {
		return syntax.Within(p.LoopAround(target), e.Pos()) && p.containerOf(e) != nil
	})
}
