package room

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// BeforeAppend puts lines between the evaluation of what is appended and the append.
// They may give the slice another array if it is full, and must do nothing else.
func BeforeAppend(w *sliceindex.Write, lines ...string) (edits []edit.Edit, ok bool) {
	f, s := w.File, w.Statement()
	if Added(w) == "" || !f.Editable() || !isOnePlace(f, w.Target) {
		return nil, false
	}
	if w.Spread != nil || cannotTell(w, w.Call.Args[1:]) { // the lines read a spread first, for its length
		return []edit.Edit{Above(f, s, lines...)}, true
	}
	value, x := w.Call.Args[1], f.Text(w.Target)
	around := string(f.Source[f.Offset(s.Pos()):f.Offset(value.Pos())]) + string(f.Source[f.Offset(value.End()):f.Offset(s.End())])
	name := f.NewName("next", w.Call)
	declaration := declare(w, name, value)
	if len(w.Call.Args) != 2 || declaration == "" || strings.Contains(around, "/") {
		return nil, false
	}
	return []edit.Edit{f.Edit.Replace(s.Pos(), value.Pos(), declaration), f.Edit.Replace(value.End(), s.End(), ""),
		f.Edit.LinesAfter(s, append(slices.Clip(lines), fmt.Sprintf("%s = append(%[1]s, %s)", x, name))...)}, true
}

// Added returns an expression for the number of elements that an append adds,
// or "" if there is none or no statement can go before the append.
func Added(w *sliceindex.Write) string {
	switch {
	case w.Statement() == nil:
	case w.Spread != nil && w.File.Repeatable(w.Spread):
		return "len(" + w.File.Text(w.Spread) + ")"
	case w.Spread == nil && w.Count > 0:
		return fmt.Sprint(w.Count)
	}
	return ""
}

// cannotTell reports whether it makes no difference if the slice is changed before the values are evaluated.
func cannotTell(w *sliceindex.Write, values []ast.Expr) bool {
	f, v := w.File, w.Var.Local
	if !isPrivate(f, v) {
		return !slices.ContainsFunc(values, func(e ast.Expr) bool { return !isInert(w, e) })
	}
	return !slices.ContainsFunc(f.Mentions(v), func(use ast.Expr) bool { return syntax.Within(w.Call, use.Pos()) && !isHarmless(w, use) })
}

// isOnePlace reports whether what is assigned to e is what e then reads. That is
// not so in a map whose key may be NaN.
func isOnePlace(f *sliceindex.File, e ast.Expr) bool {
	entry, ok := ast.Unparen(e).(*ast.IndexExpr)
	if !ok {
		return true
	}
	key, _ := f.Underlying(entry.Index).(*types.Basic)
	return key != nil && key.Info()&(types.IsInteger|types.IsString|types.IsBoolean) != 0 || syntax.Is[*types.Pointer](f.Underlying(entry.Index))
}

// declare returns what goes before a value to give it a name, or "".
func declare(w *sliceindex.Write, name string, value ast.Expr) string {
	switch ast.Unparen(value).(type) {
	case *ast.BinaryExpr, *ast.UnaryExpr: // such as 1<<n, which takes its type from where it goes
		if typ := w.File.Spell(w.Elem(), value.Pos()); typ != "" {
			return "var " + name + " " + typ + " = "
		}
		return ""
	}
	return name + " := "
}

// IsFullAt returns the condition that the slice of w is full at a capacity, and that w adds to it.
func IsFullAt(w *sliceindex.Write, capacity int64) string {
	x := w.File.Text(w.Target)
	full := "cap(" + x + ") == 0"
	if capacity > 0 {
		full = fmt.Sprintf("len(%s) == %d && cap(%[1]s) == %[2]d", x, capacity)
	} else if w.Var.All(sliceindex.Nil) {
		full = x + " == nil"
	}
	if w.Spread != nil {
		return Added(w) + " > 0 && " + full
	}
	return full
}

// Start gives a slice that is full at one capacity another, at an append.
func Start(w *sliceindex.Write, full int64, capacity string, comment ...string) ([]edit.Edit, bool) {
	x, typ := w.File.Text(w.Target), w.File.Spell(w.Type, w.Call.Pos())
	array := fmt.Sprintf("make(%s, 0, %s)", typ, capacity)
	if full > 0 {
		array = fmt.Sprintf("append(%s, %s...)", array, x)
	}
	edits, ok := BeforeAppend(w, When(IsFullAt(w, full), append(comment, x+" = "+array)...)...)
	return edits, ok && typ != ""
}

// AtAppends reserves the amount at whichever of some of the [Room.First] writes
// first finds the slice full at a capacity. A slice that others can reach may be
// emptied while the loop runs, so it is given the amount only once, and when it has no array.
func (r *Room) AtAppends(writes []*sliceindex.Write, full int64) ([]edit.Edit, bool) {
	setup, length := r.LengthInside()
	if r.Cap > 0 {
		length = fmt.Sprint(r.Cap, "+", length)
	}
	edits, ok := AtEach(writes, func(w *sliceindex.Write) ([]edit.Edit, bool) {
		if r.Own {
			return Start(w, full, length)
		}
		typ := w.File.Spell(w.Type, w.Call.Pos())
		edits, ok := BeforeAppend(w, When(IsFullAt(w, 0), fmt.Sprintf("%s, %s = make(%s, 0, %[2]s), 0", w.File.Text(w.Target), length, typ))...)
		return edits, ok && typ != ""
	})
	if setup != nil {
		edits = slices.Insert(edits, 0, Above(r.File, r.Before, setup...))
	}
	return edits, ok && r.Amount.inside
}

// AtEach makes an edit at each of some writes, or at none.
func AtEach(writes []*sliceindex.Write, at func(*sliceindex.Write) ([]edit.Edit, bool)) (all []edit.Edit, ok bool) {
	for _, w := range writes {
		edits, ok := at(w)
		if !ok {
			return nil, false
		}
		all = append(all, edits...)
	}
	return all, len(writes) > 0
}

// BeforeWrite puts lines before a write to a strings.Builder. They may call its Grow.
func BeforeWrite(w *sliceindex.Write, lines ...string) ([]edit.Edit, bool) {
	f := w.File
	s, _ := f.Parent(w.Call).(*ast.ExprStmt)
	if w.Via != report.Builder || s == nil || !f.InList(s) || !f.Editable() || !f.Repeatable(w.Target) || !isHarmlessToWriter(f, w.Target, false) {
		return nil, false
	}
	isOwn := w.Var.Local != nil && !w.Var.Managed && w.Var.All(sliceindex.Nil) && onlyWritten(w, false)
	isMethod := syntax.Within(w.Call.Fun, w.Target.Pos())
	return []edit.Edit{Above(f, s, lines...)}, isOwn || isMethod && isInert(w, w.Call.Args[0])
}
