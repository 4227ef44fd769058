package check

import (
	"go/ast"
	"regexp"
	"slices"

	"github.com/slicelab/slicelab/kernelext/trace/internal/code"
	"github.com/slicelab/slicelab/kernelext/trace/internal/probe"
)

// staleAlias is a write that misses a slice or a pointer to an element, because an
// append has moved one of the two to a new array. Making it not move is no cure
// that could be kept, so the evidence is the run itself.
var staleAlias = &Check{Kind: "stale-alias", Judge: func(p *Pass) {
	for s := range p.sighted(probe.Diverged) {
		suspect := Suspect{Form: "pointer", Belief: Likely, Other: s.OtherNode, Name: s.Name, Func: s.Func}
		if call := s.OtherNode.(*ast.CallExpr); !s.Pointer {
			if suspect.Form = "slice"; p.Derives(call) && !p.setsOneElement(s.Node, call) || p.isScratch(call) || earlierName.MatchString(s.Name) {
				suspect.Belief = Meant
			}
		}
		p.report(s, suspect)
	}
}}

// A slice with such a name is there to show how things were.
var earlierName = regexp.MustCompile(`(?i)^(before|prev|snap|backup|saved|frozen)`)

// isScratch reports whether a function extends its parameter in order to work with it.
func (p *Pass) isScratch(call *ast.CallExpr) bool {
	return code.IsParam(p.StorageOf(call.Args[0])) && p.FeedsItself(call, call.Args[0]) && p.fateOf(p.AssignedTo(call), p.Parent(call)) == used
}

// setsOneElement reports whether a statement, next to an append of a few elements,
// assigns by index. To sort or shift the result is to treat it as a slice of its own.
func (p *Pass) setsOneElement(stmt ast.Node, call *ast.CallExpr) bool {
	return !call.Ellipsis.IsValid() && p.Calls(call, "append") && p.AssignedTo(call) != nil && !p.FeedsItself(call, call.Args[0]) &&
		p.Parent(stmt) == p.Parent(p.StatementOf(call)) && slices.ContainsFunc(p.changedBy(stmt), p.InElement) && !code.IsParam(p.RootVar(call.Args[0]))
}
