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
		"pointer": {"This write does not reach {element}: the pointer still points into the array that the append on {other} left behind.",
			"Keep an index in place of a pointer, or make it a slice of pointers."},
	},
	Judge: func(p *Pass) {
		for s := range p.sighted(probe.Diverged) {
			suspect := Suspect{Form: "pointer", Evidence: Seen, Other: s.OtherNode, Name: s.Name, Func: s.Func}
			if call := s.OtherNode.(*ast.CallExpr); !s.Pointer {
				if suspect.Form = "slice"; p.Derives(call) && !p.setsOneElement(s.Node, call) || p.isScratch(call) || intent.Earlier.In(s.Name) {
					suspect.Evidence = MayBeMeant
				}
			}
			p.report(s, suspect)
		}
	},
}

// isScratch reports whether a function extends its parameter in order to work with it.
func (p *Pass) isScratch(call *ast.CallExpr) bool {
	return syntax.IsParam(p.StorageOf(call.Args[0])) && p.FeedsItself(call, call.Args[0]) && p.fateOf(p.AssignedTo(call), p.Parent(call)) == used
}

// setsOneElement reports whether a statement, next to an append of a few elements,
// assigns by index. To sort or shift the result is to treat it as a slice of its own.
func (p *Pass) setsOneElement(stmt ast.Node, call *ast.CallExpr) bool {
	return !call.Ellipsis.IsValid() && p.Calls(call, "append") && p.AssignedTo(call) != nil && !p.FeedsItself(call, call.Args[0]) &&
		p.Parent(stmt) == p.Parent(p.StatementOf(call)) && slices.ContainsFunc(p.changedBy(stmt), p.InElement) && !syntax.IsParam(p.RootVar(call.Args[0]))
}
