package bug

import (
	"go/ast"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// overwrite is an append that had spare capacity, and so wrote into an array that
// another slice still uses. That slice may be anywhere: only the cure can tell.
var overwrite = &Kind{
	Name:    "overwrite",
	Summary: "an append that writes over another slice",
	Lesson:  sharingLesson,
	Forms: map[string]Wording{
		"append": {"This append had spare capacity, so it wrote over {element}, which is in the same array.",
			clipFirst},
		"filter": {
			"This append filters in place: its slice was cut from the original on {other}, so it wrote over {element}.",
			"Collect into a slice of its own: start from nil, or from s[:0:0].",
		},
		"shared": {
			"This append had spare capacity, so its result is still in the array of {name}, " +
				"and a write to one changes both.",
			clipFirst,
		},
	},
	Sites: map[string]string{
		"shared-append":   "When %s has room, this append writes into its array, and another slice uses the same room.",
		"unclipped-piece": "The capacity of %s reaches past its end, so an append to it overwrites what follows.",
	},
	Judge: func(p *Pass) {
		for s := range p.observed(probe.Overwrote) {
			call := s.Node.(*ast.CallExpr)
			suspect := Suspect{Form: "append", Cure: p.clipped(call), Deletes: p.deletes(call)}
			if start := p.filterStart(call); start != nil {
				suspect.Form, suspect.Other, suspect.Cure = "filter", start, p.siteCure(cure.Piece, start, nil)
			}
			read, wasRead := p.observationAt(call, probe.OverwroteRead)
			if wasRead {
				s, suspect.Name, suspect.Func = read, read.Name, read.Func
			}
			if wasRead && suspect.Form == "append" {
				suspect.Evidence = Seen
			}
			if p.writesThrough(call) {
				suspect.Evidence = LikelyMeant
			}
			p.report(s, suspect)
		}
		for _, s := range p.shares() {
			if p.Appends(s.e) && p.tableOf(s.e) == nil {
				call := s.e.(*ast.CallExpr)
				isMeant := !s.isWritten || p.deletes(call) || p.FeedsItself(call, call.Args[0])
				s.accuse(Suspect{Form: "shared", Name: p.Text(call.Args[0]),
					Cure: p.clipped(call), Evidence: unless(isMeant)})
			}
		}
	},
}

func (p *Pass) clipped(call *ast.CallExpr) *Cure {
	if p.Calls(call, "append") {
		return p.siteCure(cure.Append, call.Args[0], call)
	}
	return p.siteCure(cure.Piece, call.Args[0], nil)
}

// deletes reports whether an append moves the rest of its own slice.
func (p *Pass) deletes(call *ast.CallExpr) bool {
	return call.Ellipsis.IsValid() && len(call.Args) == 2 && p.Same(p.Origin(call.Args[0]), p.Origin(call.Args[1]))
}

// filterStart returns s[:0] for an append in a loop to a variable that began as that, or nil.
func (p *Pass) filterStart(call *ast.CallExpr) ast.Expr {
	v, loop := p.Named(call.Args[0]), p.LoopAround(call)
	if v == nil || loop == nil || !p.FeedsItself(call, call.Args[0]) {
		return nil
	}
	start, ok := p.ValueOf(p.Declaration(v)).(*ast.SliceExpr)
	if !ok || start.High == nil || !p.IsSlice(start.X) {
		return nil
	}
	if syntax.Contains(loop, func(n ast.Node) bool { e, ok := n.(ast.Expr); return ok && p.Same(e, start.X) }) {
		return start
	}
	return nil
}
