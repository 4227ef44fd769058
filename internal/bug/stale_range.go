package bug

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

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
		"append": {"range took the length of {name} once, at the start, so it never reaches what {other} appends.",
			"Count with i < len(s), which is read again in each round."},
		"array": {"range copied the whole array {name} at the start, so its values do not show what {other} writes.",
			"Range over a slice of the array, or read the element by its index."},
	},
	Watch: func(p *Pass, n ast.Node) Sensor { return sensorIf(p.rangeOverCopy(n) != nil, Reach) },
	Judge: func(p *Pass) {
		for s := range p.observed(probe.Ran) {
			if loop := p.rangeOverCopy(s.Node); loop != nil {
				p.reportRange(s, Suspect{Form: "array", Node: loop, Other: s.Node,
					Cure: p.edited(loop, p.wrap(loop.X, "", "[:]"))})
			}
		}
		for s := range p.observed(probe.Outgrown) {
			loop, call := s.Node.(*ast.RangeStmt), s.OtherNode.(*ast.CallExpr)
			slice := p.ranged(loop)
			growsIt := p.Named(slice) != nil && p.Named(p.appendedTo(call)) == p.Named(slice)
			if !growsIt || loop.Tok != token.DEFINE || !p.assignable(slice) || p.wantsOneRound(loop, call) {
				continue
			}
			suspect := Suspect{Form: "append", Node: loop, Other: call, Cure: p.counting(loop)}
			// A handler that adds a handler may mean it for the next event.
			if syntax.Is[*types.Signature](syntax.SliceOf(p.typeOf(slice)).Elem().Underlying()) &&
				!p.isDroppedAfter(loop) {
				suspect.Evidence = MayBeMeant
			}
			p.reportRange(s, suspect)
		}
	},
}

func (p *Pass) reportRange(cause Observation, s Suspect) {
	if intent.AsItWas.In(p.FuncOf(s.Node).Doc, p.commentAbove(s.Node)) {
		s.Evidence = MayBeMeant
	}
	s.Name = p.Text(p.ranged(s.Node.(*ast.RangeStmt)))
	p.report(cause, s)
}

// rangeOverCopy returns a range around a statement that goes on to read, from its own copy of an array, what that
// writes.
func (p *Pass) rangeOverCopy(stmt ast.Node) *ast.RangeStmt {
	for _, target := range p.changedBy(stmt) {
		for around := p.LoopAround(stmt); around != nil && p.InList(stmt); around = p.LoopAround(around) {
			loop, _ := around.(*ast.RangeStmt)
			if loop == nil || loop.Value == nil || !syntax.Is[*types.Array](p.Underlying(loop.X)) ||
				!p.assignable(loop.X) {
				continue
			}
			// To move each value to a new place is to rely on the copy.
			element, inArray := strings.CutPrefix(p.Text(target), p.Text(loop.X)+"[")
			moves := p.IsTarget(target) && p.Named(p.ValueOf(target)) == p.Named(loop.Value)
			if inArray && !strings.HasPrefix(element, p.Text(loop.Key)+"]") && !moves {
				return loop
			}
		}
	}
	return nil
}

// isDroppedAfter reports whether a function empties the slice after its loop, so that what was added never has its
// turn.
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
func (p *Pass) wantsOneRound(loop *ast.RangeStmt, call *ast.CallExpr) bool {
	v, outer := p.Named(p.ranged(loop)), p.LoopAround(loop)
	always := p.Parent(p.StatementOf(call)) == loop.Body && !call.Ellipsis.IsValid() &&
		!syntax.Contains(loop.Body, func(n ast.Node) bool {
			return syntax.Is[*ast.BranchStmt](n) || syntax.Is[*ast.ReturnStmt](n)
		})
	return always || outer != nil && !syntax.Within(outer, v.Pos()) ||
		slices.ContainsFunc(p.Values(v), func(e ast.Expr) bool {
			return syntax.Within(loop.Body, e.Pos()) && (p.IsFresh(e) || p.Emptied(e))
		})
}

// counting turns a range into a loop that reads the length in each round.
func (p *Pass) counting(loop *ast.RangeStmt) *Cure {
	i, slice := p.Text(loop.Key), p.ranged(loop)
	if i == "_" {
		i = p.freeIndex(loop.Body.Lbrace + 1)
	}
	c := p.edited(loop, p.replace(loop.Key.Pos(), loop.X.End(),
		fmt.Sprintf("%s := 0; %[1]s < len(%s); %[1]s++", i, p.Text(slice))))
	if c.MayNotEnd = true; len(p.Mentions(p.Named(loop.Value))) > 0 {
		c.Edits = append(c.Edits, p.lineBefore(loop.Body.List[0],
			"%s := %s[%s]", p.Text(loop.Value), p.operand(slice), i))
	}
	return c
}
