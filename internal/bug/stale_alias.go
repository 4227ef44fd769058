package bug

import (
	"go/ast"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/intent"
	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// staleAlias is a write that misses a slice or a pointer to an element, because an
// append has moved one of the two to a new array. Making it not move is no cure
// that could be kept, so the evidence is the run itself.
var staleAlias = &Kind{
	Name:    "stale-alias",
	Summary: "a write that misses a slice or pointer after a reallocation",
	Lesson:  sharingLesson,
	Forms: map[string]Wording{
		"slice": {"This write does not reach {element}: the append on {other} left them in different arrays.",
			"After an append, use only the slice that it returned, and take other views of it again."},
		"pointer": {
			"This write does not reach {element}: " +
				"the pointer still points into the array that the append on {other} left behind.",
			"Keep an index in place of a pointer, or make it a slice of pointers.",
		},
	},
	Judge: func(p *Pass) {
		for s := range p.observed(probe.Diverged) {
			suspect := Suspect{Form: "pointer", Evidence: Seen, Other: s.OtherNode, Name: s.Name, Func: s.Func}
			if !s.Pointer {
				if suspect.Form = "slice"; p.isSliceOfItsOwn(s.OtherNode.(*ast.CallExpr), s.Node) ||
					intent.Earlier.In(s.Name) {
					suspect.Evidence = MayBeMeant
				}
			}
			p.report(s, suspect)
		}
	},
}

// isSliceOfItsOwn reports whether the result of an append is meant to part from the old slice. It is if a function
// extends its parameter to work with it, and if it gets another name, unless a write by index is all that follows.
func (p *Pass) isSliceOfItsOwn(call *ast.CallExpr, write ast.Node) bool {
	target, isParam := p.AssignedTo(call), syntax.IsParam(p.StorageOf(p.bare(call.Args[0])))
	if p.FeedsItself(call, call.Args[0]) {
		if !isParam {
			return false
		}
		c := p.changeOf(target, p.StatementOf(target))
		return !c.allUses(c.looks)
	}
	setsOneElement := slices.ContainsFunc(p.changedBy(write), p.InElement) && p.LoopAround(write) == p.LoopAround(call)
	return target == nil || isParam || call.Ellipsis.IsValid() || !p.Calls(call, "append") || !setsOneElement
}
