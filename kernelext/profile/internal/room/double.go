package room

import (
	"fmt"
	"go/ast"
	"go/token"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Double returns the edit that doubles a slice or a strings.Builder before a write, from some capacity on.
func Double(w *sliceindex.Op, from int64) (e edit.Edit, risk report.Risk, ok bool) {
	f, x, added := w.File, w.Text(w.Target), fmt.Sprint(w.Count)
	isSpread := w.Spread != nil && f.Repeatable(w.Spread)
	if !mayEdit(w) || !isSpread && w.Count <= 0 {
		return e, "", false
	}
	if isSpread {
		added = "len(" + f.Text(w.Spread) + ")"
	}
	if w.Via == report.Builder {
		lines := When(fmt.Sprintf("%s.Cap() >= %d", x, from),
			"// Grow doubles a full Builder, where a write adds only about a quarter.", x+".Grow("+added+")")
		return above(f, w.Statement(), lines...), "", true
	}
	full, typ := fmt.Sprintf("len(%s) == cap(%[1]s)", x), f.Spell(f.Info.TypeOf(w.Expr), w.Expr.Pos())
	if w.Count != 1 {
		full = fmt.Sprintf("len(%s)+%s > cap(%[1]s)", x, added)
	}
	lines := When(fmt.Sprintf("%s && cap(%s) >= %d", full, x, from),
		"// Double it: append adds only about a quarter to a long slice.",
		fmt.Sprintf("%s = append(make(%s, 0, 2*cap(%[1]s)), %[1]s...)", x, typ))
	return above(f, w.Statement(), lines...), riskOfMoving(w), typ != ""
}

// riskOfMoving is that of giving a slice another array before what is appended has been evaluated.
// In p.nodes = append(p.nodes, p.parse()), the call may write through a pointer into the old one.
func riskOfMoving(w *sliceindex.Op) report.Risk {
	f := w.File
	runsOtherCode := syntax.Contains(w.Expr, func(n ast.Node) bool {
		receive, _ := n.(*ast.UnaryExpr)
		return syntax.IsFuncCall(f.Info, n) || receive != nil && receive.Op == token.ARROW
	})
	if runsOtherCode && !isOwn(w, f.Syntax.End()) {
		return report.Reachable
	}
	return ""
}
