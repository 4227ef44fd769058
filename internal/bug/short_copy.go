package bug

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// shortCopy is a copy that was expected to make its destination grow. A copy that
// is cut short by a length which the program chose for it is meant.
var shortCopy = &Kind{
	Name:    "short-copy",
	Summary: "a copy into too short a slice",
	Lesson:  classicLesson,
	Forms: map[string]Wording{
		"": {"copy never makes room: {name} has len {len}, so it took {len} of {count} elements.",
			"Give the destination the length of the source, or use slices.Clone or append."},
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		call, _ := n.(*ast.CallExpr)
		return sensorIf(p.Calls(n, "copy") && len(call.Args) == 2 && p.Repeatable(call.Args[0]) &&
			p.IsSlice(call.Args[0]) &&
			!p.Same(p.Origin(call.Args[0]), p.Origin(call.Args[1])), Copy)
	},
	Judge: func(p *Pass) {
		for s := range p.observed(probe.CopiedShort) {
			call := s.Node.(*ast.CallExpr)
			dst, unchecked := call.Args[0], syntax.Discards(p.Parent(call))
			suspect := Suspect{Evidence: MayBeMeant, Name: p.Text(dst),
				Len: s.Len, Count: s.Count, Cure: p.copiedByAppend(call)}
			switch {
			case s.Len == 0 && !p.saw(call, probe.CopiedSome) &&
				(unchecked || p.Named(dst) != nil && p.staysEmpty(p.Named(dst))),
				unchecked && (p.Named(dst) != nil || p.followsOtherData(call)) && p.isSizedAmiss(call, s):
				suspect.Evidence = Seen
			case !unchecked:
				continue
			}
			p.report(s, suspect)
		}
	},
}

// followsOtherData reports whether a copy goes behind what is there already, and nothing else takes
// the end of its source. A constant offset may be a shift, which is meant to drop that end.
func (p *Pass) followsOtherData(call *ast.CallExpr) bool {
	dst, ok := call.Args[0].(*ast.SliceExpr)
	return ok && dst.Low != nil && dst.High == nil && p.Info.Types[dst.Low].Value == nil &&
		!slices.ContainsFunc(p.Mentions(p.Named(p.Origin(call.Args[1]))), func(e ast.Expr) bool {
			end, cut := p.Parent(e).(*ast.SliceExpr)
			return cut && end != call.Args[1] && end.High == nil
		})
}

// isSizedAmiss reports whether the destination was made with its room in the
// capacity, or with the length of some slice, so that nobody chose to cut the copy short.
func (p *Pass) isSizedAmiss(call *ast.CallExpr, s Observation) bool {
	return slices.ContainsFunc(p.Values(p.Named(p.Origin(call.Args[0]))), func(e ast.Expr) bool {
		made, _ := e.(*ast.CallExpr)
		if !p.Calls(e, "make") {
			return false
		}
		roomy := len(made.Args) == 3 && s.Cap >= s.Count &&
			(p.IsZero(made.Args[1]) || strings.Contains(p.Text(made.Args[2]), "len("))
		return roomy || p.Calls(made.Args[1], "len")
	})
}

func (p *Pass) copiedByAppend(call *ast.CallExpr) *Cure {
	stmt, dst := p.Parent(call), call.Args[0]
	if !syntax.Is[*ast.ExprStmt](stmt) || !p.assignable(dst) || syntax.IsParam(p.StorageOf(dst)) {
		return nil
	}
	return p.edited(stmt, p.replace(stmt.Pos(), stmt.End(),
		fmt.Sprintf("%s = append(%s[:0], %s...)", p.Text(dst), p.operand(dst), p.Text(call.Args[1]))))
}
