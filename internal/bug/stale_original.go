package bug

import (
	"go/ast"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// staleOriginal is a slice that is read after slices.Delete or one of its kin has moved its elements.
var staleOriginal = &Kind{
	Name:    "stale-original",
	Summary: "a slice read after slices.Delete or the like",
	Lesson:  classicLesson,
	Forms: map[string]Wording{
		"": {"{func} moves the elements within the array of {name}, which is still read as though it were unchanged.",
			"Use only the result, or pass a clone."},
	},
	Watch: func(p *Pass, n ast.Node) Sensor { return sensorIf(p.resizeOf(n) != nil, Keep) },
	Judge: func(p *Pass) {
		for s := range p.sighted(probe.Changed) {
			call := p.resizeOf(s.Node)
			if call == nil || p.writesThrough(call) || p.changesOnlyItself(call) {
				continue
			}
			suspect := Suspect{Name: p.Text(s.Node), Func: p.Callee(call), Cure: p.cloned(call.Args[0]), Deletes: true}
			if p.isReadAfter(call) {
				suspect.Evidence = Seen
			}
			p.report(s, suspect)
		}
	},
}

// resizeOf returns the call that n is the slice of, if its result is used.
func (p *Pass) resizeOf(n ast.Node) *ast.CallExpr {
	call, ok := p.Parent(n).(*ast.CallExpr)
	if ok && p.Resizes(call) && call.Args[0] == n && !syntax.Discards(p.Parent(call)) && !p.IsFresh(call) {
		return call
	}
	return nil
}

func (p *Pass) isReadAfter(call *ast.CallExpr) bool {
	name, ok := call.Args[0].(*ast.Ident)
	if !ok || p.FeedsItself(call, name) {
		return false
	}
	mentions := p.Mentions(p.Named(name))
	next := slices.IndexFunc(mentions, func(e ast.Expr) bool { return e.Pos() >= call.End() && !p.Calls(p.Parent(e), "len", "cap") })
	return next >= 0 && !p.IsTarget(mentions[next]) && !syntax.Is[*ast.ReturnStmt](p.Parent(call))
}
