package bug

import (
	"go/ast"
	"slices"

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
	Judge: func(p *Pass) {
		for _, s := range p.shares() {
			if call := p.resizeOf(s.e); call != nil {
				suspect := Suspect{Func: p.Callee(call), Cure: p.cloned(s.e), Deletes: true}
				if suspect.Evidence = unless(p.writesThrough(call)); suspect.Evidence == NeedsCure &&
					p.isReadAfter(call) {
					suspect.Evidence = Seen
				}
				s.accuse(suspect)
			}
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
	name, ok := p.bare(call.Args[0]).(*ast.Ident)
	if !ok || p.FeedsItself(call, name) {
		return false
	}
	mentions := p.Mentions(p.Named(name))
	next := slices.IndexFunc(mentions, func(e ast.Expr) bool {
		return e.Pos() >= call.End() && !p.Calls(p.Parent(e), "len", "cap")
	})
	return next >= 0 && !p.IsTarget(mentions[next]) && !p.isReturned(call)
}
