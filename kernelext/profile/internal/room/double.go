package room

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

const doubleIt = "// Double it: append adds only about a quarter to a long slice."

// A Double returns the edits that double a slice before a write, from some capacity on.
type Double func(w *sliceindex.Op, from int64) ([]edit.Edit, bool)

// ByGrow is the [Double] that calls slices.Grow, which rounds well past twice. A short slice doubles anyway.
func ByGrow(w *sliceindex.Op, _ int64) ([]edit.Edit, bool) {
	prefix, hasSlices := w.File.Edit.Qualifier("slices", w.Expr.Pos())
	edits, ok := whenFull(w, "", fmt.Sprintf("%sGrow(%s, len(%[2]s))", prefix, w.File.Text(w.Target)))
	if ok {
		edits[0] = edits[0].Importing("slices")
	}
	return edits, ok && hasSlices && w.Count == 1
}

// ByMake is the [Double] that makes an array of just twice the capacity.
func ByMake(w *sliceindex.Op, from int64) ([]edit.Edit, bool) {
	x, typ := w.File.Text(w.Target), w.File.Spell(w.File.Info.TypeOf(w.Expr), w.Expr.Pos())
	edits, ok := whenFull(w, fmt.Sprintf(" && cap(%s) >= %d", x, from),
		fmt.Sprintf("append(make(%s, 0, 2*cap(%s)), %[2]s...)", typ, x))
	return edits, ok && typ != ""
}

// OfBuilder is the [Double] for a strings.Builder.
func OfBuilder(w *sliceindex.Op, from int64) ([]edit.Edit, bool) {
	if w.Via != report.Builder || !mayEdit(w) || added(w) == "" {
		return nil, false
	}
	x := w.File.Text(w.Target)
	return []edit.Edit{above(w.File, w.Statement(), When(fmt.Sprintf("%s.Cap() >= %d", x, from),
		"// Grow doubles a full Builder, where a write adds only about a quarter.",
		fmt.Sprintf("%s.Grow(%s)", x, added(w)))...)}, true
}

// added returns an expression for the number of elements that a write adds, or "".
func added(w *sliceindex.Op) string {
	switch {
	case w.Count > 0:
		return fmt.Sprint(w.Count)
	case w.Spread != nil && w.File.Repeatable(w.Spread):
		return "len(" + w.File.Text(w.Spread) + ")"
	}
	return ""
}

// whenFull gives a slice another array if the append would, after what is appended has been evaluated.
func whenFull(w *sliceindex.Op, also, array string) ([]edit.Edit, bool) {
	f, s, x := w.File, w.Statement(), w.File.Text(w.Target)
	if w.Via != report.Append || !mayEdit(w) || added(w) == "" || !isOnePlace(f, w.Target) {
		return nil, false
	}
	full := fmt.Sprintf("len(%s) == cap(%[1]s)", x)
	if w.Count != 1 {
		full = fmt.Sprintf("len(%s)+%s > cap(%[1]s)", x, added(w))
	}
	lines := When(full+also, doubleIt, x+" = "+array)
	runsOtherCode := syntax.Contains(w.Expr, func(n ast.Node) bool {
		receive, _ := n.(*ast.UnaryExpr)
		return syntax.IsFuncCall(f.Info, n) || receive != nil && receive.Op == token.ARROW
	})
	if !runsOtherCode || isOwn(w, f.Syntax.End()) {
		return []edit.Edit{above(f, s, lines...)}, true
	}
	// That code may use the slice, or take its lock, so it runs first.
	value, name := w.Call().Args[1], newName(w)
	around := string(f.Source[f.Offset(s.Pos()):f.Offset(value.Pos())]) + string(f.Source[f.Offset(value.End()):f.Offset(s.End())])
	takesItsType := syntax.Is[*ast.BinaryExpr](ast.Unparen(value)) && !f.IsString(value) // as 1<<f() does
	if len(w.Call().Args) != 2 || takesItsType || strings.Contains(around, "/") {
		return nil, false
	}
	return []edit.Edit{f.Edit.Replace(s.Pos(), value.Pos(), name+" := "), f.Edit.Replace(value.End(), s.End(), ""),
		f.Edit.LinesAfter(s, append(lines, fmt.Sprintf("%s = append(%[1]s, %s)", x, name))...)}, true
}

// isOnePlace reports whether what is assigned to e is what e then reads. That is
// not so in a map whose key may be NaN.
func isOnePlace(f *sliceindex.File, e ast.Expr) bool {
	entry, ok := ast.Unparen(e).(*ast.IndexExpr)
	if !ok {
		return true
	}
	key, _ := f.Underlying(entry.Index).(*types.Basic)
	return key != nil && key.Info()&(types.IsInteger|types.IsString) != 0 || syntax.Is[*types.Pointer](f.Underlying(entry.Index))
}

// newName returns a name for a write's value. Neither its file nor the edit of another write uses it.
func newName(w *sliceindex.Op) string {
	f, name := w.File, "next"
	isTaken := syntax.Contains(f.FuncAt(w.Expr), func(n ast.Node) bool {
		id, _ := n.(*ast.Ident)
		isEarlierAppend := f.Calls(n, "append") && n.Pos() < w.Expr.Pos() && f.Parent(f.StatementOf(n)) == f.Parent(w.Statement())
		return id != nil && id.Name == name || isEarlierAppend
	})
	if isTaken {
		return fmt.Sprint(name, w.Line)
	}
	return name
}
