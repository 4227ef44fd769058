package bug

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/intent"
	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// staleRange is a loop that changes what it ranges over, and expects to see that.
// Range has evaluated it once: a slice's header, or the whole of an array.
var staleRange = &Kind{
	Name:    "stale-range",
	Summary: "a range that misses what its body appends, or writes to the array that it copied",
	Lesson:  classicLesson,
	Forms: map[string]Wording{
		"append": {"range took the length of {name} once, at the start, so it never reaches what {other} appends.", "Count with i < len(s), which is read again in each round."},
		"array":  {"range copied the whole array {name} at the start, so its values do not show what {other} writes.", "Range over a slice of the array, or read the element by its index."},
	},
	Watch: func(p *Pass, n ast.Node) Sensor { return sensorIf(p.rangeThatMisses(n) != nil, Reach) },
	Judge: func(p *Pass) {
		for s := range p.sighted(probe.Ran) {
			loop := p.rangeThatMisses(s.Node)
			if loop == nil {
				continue
			}
			ranged := p.ranged(loop)
			suspect := Suspect{Form: "array", Node: loop, Other: s.Node, Name: p.Text(ranged), Cure: p.edited(loop, p.wrap(ranged, "", "[:]"))}
			if p.IsSlice(ranged) {
				suspect.Form, suspect.Cure = "append", p.counting(loop)
			}
			if intent.AsItWas.In(p.FuncOf(loop).Doc, p.commentAbove(loop)) || p.rangeCallingEach(ranged, s.Node) == loop && !p.isDroppedAfter(loop) {
				suspect.Evidence = MayBeMeant
			}
			p.report(s, suspect)
		}
	},
}

// ranged returns what a loop goes through, also for "range len(s)".
func (p *Pass) ranged(loop *ast.RangeStmt) ast.Expr {
	if p.Calls(loop.X, "len") {
		return loop.X.(*ast.CallExpr).Args[0]
	}
	return loop.X
}

// rangeThatMisses returns a loop that cannot see the change which a statement makes within it, or nil.
func (p *Pass) rangeThatMisses(stmt ast.Node) *ast.RangeStmt {
	if !p.InList(stmt) {
		return nil
	}
	if target, call := p.selfAppend(stmt); call != nil && p.Same(call.Args[0], target) {
		return cmp.Or(p.rangeAround(stmt, target, 2, func(loop *ast.RangeStmt) bool { return !p.wantsOneRound(loop, stmt) }), p.rangeCallingEach(target, stmt))
	}
	for _, target := range p.changedBy(stmt) {
		for n := range ast.Preorder(target) {
			if index, ok := n.(*ast.IndexExpr); ok && index.Pos() == target.Pos() && syntax.Is[*types.Array](p.Underlying(index.X)) && p.Named(index.X) != nil {
				if loop := p.rangeAround(stmt, index.X, 2, func(loop *ast.RangeStmt) bool { return p.readsAhead(loop, index, target) }); loop != nil {
					return loop
				}
			}
		}
	}
	return nil
}

// rangeAround returns a range over the variable or field e that is wanted, and that
// runs n itself or through some calls.
func (p *Pass) rangeAround(n ast.Node, e ast.Expr, calls int, wanted func(*ast.RangeStmt) bool) *ast.RangeStmt {
	for around := p.LoopAround(n); around != nil; around = p.LoopAround(around) {
		loop, ok := around.(*ast.RangeStmt)
		if !ok || loop.Tok != token.DEFINE || p.Named(e) == nil || p.Named(p.ranged(loop)) != p.Named(e) || !p.assignable(p.ranged(loop)) {
			continue
		}
		if (p.FuncAt(loop) != p.FuncAt(e) || p.Same(p.ranged(loop), e)) && wanted(loop) {
			return loop
		}
	}
	for _, call := range p.CallsTo(p.FuncOf(n)) {
		if calls > 0 && !syntax.IsParam(p.Named(e)) {
			if loop := p.rangeAround(call, e, calls-1, wanted); loop != nil {
				return loop
			}
		}
	}
	return nil
}

// rangeCallingEach returns a range over a field of functions, any of which may run a statement that adds another.
func (p *Pass) rangeCallingEach(field ast.Expr, stmt ast.Node) *ast.RangeStmt {
	if v := p.Named(field); v == nil || !v.IsField() || !p.IsSlice(field) || !syntax.Is[*types.Signature](syntax.SliceOf(v.Type()).Elem().Underlying()) {
		return nil
	}
	for _, e := range p.Mentions(p.Named(field)) {
		loop, ok := p.LoopAround(e).(*ast.RangeStmt)
		if ok && p.ranged(loop) == e && loop.Tok == token.DEFINE && p.CallsOwn(loop.Body) && !p.wantsOneRound(loop, stmt) {
			return loop
		}
	}
	return nil
}

// isDroppedAfter reports whether a function empties the slice after its loop, so that what was added never has its turn.
func (p *Pass) isDroppedAfter(loop *ast.RangeStmt) bool {
	return slices.ContainsFunc(p.Values(p.Named(p.ranged(loop))), func(e ast.Expr) bool {
		return e.Pos() > loop.End() && p.FuncAt(e) == p.FuncAt(loop) && (p.IsFresh(e) || p.Emptied(e))
	})
}

// commentAbove returns the nearest comment that ends within two lines before n.
func (p *Pass) commentAbove(n ast.Node) string {
	file := p.At(n.Pos())
	for _, comment := range slices.Backward(file.Syntax.Comments) {
		if comment.End() < n.Pos() && file.Line(n.Pos())-file.Line(comment.End()) <= 2 {
			return comment.Text()
		}
	}
	return ""
}

// wantsOneRound reports whether a loop relies on its fixed length: it would never end
// without, an outer loop takes up what it adds, or it starts the slice afresh.
func (p *Pass) wantsOneRound(loop *ast.RangeStmt, stmt ast.Node) bool {
	v, outer := p.Named(p.ranged(loop)), p.LoopAround(loop)
	always := p.Parent(stmt) == loop.Body && !p.ValueOf(stmt.(*ast.AssignStmt).Lhs[0]).(*ast.CallExpr).Ellipsis.IsValid() &&
		!syntax.Contains(loop.Body, func(n ast.Node) bool { return syntax.Is[*ast.BranchStmt](n) || syntax.Is[*ast.ReturnStmt](n) })
	return always || outer != nil && !syntax.Within(outer, v.Pos()) || slices.ContainsFunc(p.Values(v), func(e ast.Expr) bool {
		return syntax.Within(loop.Body, e.Pos()) && (p.IsFresh(e) || p.Emptied(e))
	})
}

// readsAhead reports whether a loop uses its values, and writes to another element than its own.
// To move each value to a new place is to rely on the copy.
func (p *Pass) readsAhead(loop *ast.RangeStmt, element *ast.IndexExpr, target ast.Expr) bool {
	return loop.Value != nil && len(p.Mentions(p.Named(loop.Value))) > 0 && !p.Same(element.Index, loop.Key) && (!p.IsTarget(target) || !p.Same(p.ValueOf(target), loop.Value))
}

// counting turns a range into a loop that reads the length in each round.
func (p *Pass) counting(loop *ast.RangeStmt) *Cure {
	i, slice := p.Text(loop.Key), p.ranged(loop)
	if i == "_" {
		i = p.freeIndex(loop.Body.Lbrace + 1)
	}
	c := p.edited(loop, p.replace(loop.Key.Pos(), loop.X.End(), fmt.Sprintf("%s := 0; %[1]s < len(%s); %[1]s++", i, p.Text(slice))))
	if c.MayNotEnd = true; len(p.Mentions(p.Named(loop.Value))) > 0 {
		c.Edits = append(c.Edits, p.lineBefore(loop.Body.List[0], "%s := %s[%s]", p.Text(loop.Value), p.operand(slice), i))
	}
	return c
}
