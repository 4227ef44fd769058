package room

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Loop is one that fills a slice, and whose code knows before it starts how many elements it adds at most.
type Loop struct {
	*sliceindex.Op // one of its writes
	Stmt           ast.Stmt
	Length         string
	// Own is set if nothing else reaches the slice until the loop has ended.
	Own bool
	// Risk is why room for Length may do harm, or "" if it cannot.
	Risk report.Risk
	// Whole is set if the loop has all the writes, and adds just Length elements if it comes to its end.
	Whole bool

	signed bool // Length may be negative
}

// LoopAround returns the loop around a write, or nil if it does not tell a length.
func LoopAround(w *sliceindex.Op) *Loop {
	f := w.File
	stmt, _ := f.LoopAround(w.Expr).(ast.Stmt)
	if stmt == nil || w.Via != report.Append || !mayEdit(w) {
		return nil
	}
	l := &Loop{Op: w, Stmt: stmt}
	n, body := roundsOf(f, stmt)
	writes := l.writesIn(stmt)
	isIrregular := func(other *sliceindex.Op) bool {
		return other.Count < 0 || other.Statement() == nil || f.LoopAround(other.Expr) != stmt ||
			!f.Same(other.Target, w.Target)
	}
	least, each := l.adds(body)
	if n.text == "" || each <= 0 || slices.ContainsFunc(writes, isIrregular) {
		return nil
	}
	countsItself := f.UsesObject(n.of, func(o types.Object) bool { return o == f.Named(w.Target) })
	if countsItself || f.UsesOwn(w.Target, stmt) || !f.Repeatable(n.of) {
		return nil
	}
	if l.Length, l.signed = n.text, n.signed; each > 1 {
		l.Length = fmt.Sprint(each, "*", n.text)
	}
	for syntax.Is[*ast.LabeledStmt](f.Parent(l.Stmt)) {
		l.Stmt = f.Parent(l.Stmt).(ast.Stmt)
	}
	l.Own = isOwn(w, stmt.End()) && f.LoopAround(stmt) == f.LoopAround(f.Declaration(w.Var.Local))
	switch {
	case least < each || n.fewer || syntax.Contains(body, l.leavesEarly):
		l.Risk = report.AddsFewer
	case !l.Own:
		l.Risk = report.Reachable
	case n.unbounded && syntax.Contains(body, l.mayFail):
		l.Risk = report.Untrusted
	}
	l.Whole = l.Risk != report.AddsFewer && len(writes) == len(w.Var.Writes)
	return l
}

func (l *Loop) writesIn(n ast.Node) []*sliceindex.Op {
	return xslices.Filter(l.Var.Writes, func(w *sliceindex.Op) bool { return syntax.Within(n, w.Expr.Pos()) })
}

// adds returns the fewest and the most elements that some statements add, if they come to their end.
func (l *Loop) adds(list ...ast.Stmt) (least, most int64) {
	for _, s := range list {
		var fewest, largest int64
		switch s := s.(type) {
		case *ast.BlockStmt:
			fewest, largest = l.adds(s.List...)
		case *ast.IfStmt:
			a, b := l.adds(s.Body)
			c, d := l.adds(s.Else)
			fewest, largest = min(a, c), max(b, d)
		default:
			for _, w := range l.writesIn(s) {
				if largest += w.Count; w.Statement() == s {
					fewest = largest
				}
			}
		}
		least, most = least+fewest, most+largest
	}
	return least, most
}

// leavesEarly reports whether a statement may pass over a write, other than by returning an error without the slice.
func (l *Loop) leavesEarly(n ast.Node) bool {
	f := l.File
	switch n := n.(type) {
	case *ast.BranchStmt:
		return n.Label != nil || f.LoopAround(n) == f.LoopAround(l.Expr)
	case *ast.ReturnStmt:
		keeps := f.UsesObject(n, func(o types.Object) bool { return o == f.RootVar(l.Target) })
		return f.FuncAt(n) == f.FuncAt(l.Stmt) && (keeps || !returnsError(f, n))
	}
	return false
}

func returnsError(f *sliceindex.File, s *ast.ReturnStmt) bool {
	results := f.FuncOf(s).Signature.Results()
	last := results.Len() - 1
	return last >= 0 && len(s.Results) == results.Len() && !f.Info.Types[s.Results[last]].IsNil() &&
		types.Identical(results.At(last).Type(), types.Universe.Lookup("error").Type())
}

// mayFail reports whether a node may panic, return or wait: all may, but for plain arithmetic and literals.
func (l *Loop) mayFail(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.CallExpr:
		return !l.Calls(n, "append", "len", syntax.Conversion)
	case *ast.BinaryExpr:
		return n.Op == token.QUO || n.Op == token.REM
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.Ident, *ast.BasicLit, *ast.ParenExpr, *ast.CompositeLit, *ast.KeyValueExpr, *ast.AssignStmt,
		*ast.BlockStmt:
		return false
	}
	return true
}

// Reserve returns the edit that makes room for Length, and whether it does so by make.
// A nil slice stays nil if there is nothing to add.
func (l *Loop) Reserve() (e edit.Edit, byMake, ok bool) {
	f, x := l.File, l.Text(l.Target)
	typ := f.Spell(f.Info.TypeOf(l.Target), l.Stmt.Pos())
	making := fmt.Sprintf("make(%s, 0, %s)", typ, l.Length)
	born := f.ValueOf(f.Declaration(l.Var.Local))
	isEmpty := l.Own && typ != "" && syntax.Within(l.Stmt, l.Var.Writes[0].Expr.Pos()) &&
		(born == nil || f.ConstantCap(born) == 0)
	prefix, hasSlices := f.Edit.Qualifier("slices", l.Stmt.Pos())
	switch {
	case isEmpty && !l.signed && l.followsBirth(born):
		return f.Edit.Replace(born.Pos(), born.End(), making), true, true
	case hasSlices && !l.signed:
		grow := fmt.Sprintf("%s = %sGrow(%[1]s, %[3]s)", x, prefix, l.Length)
		return above(f, l.Stmt, grow).Importing("slices"), false, true
	}
	return above(f, l.Stmt, When(l.Length+" > 0", x+" = "+making)...), true, isEmpty
}

// followsBirth reports whether the statement before the loop does nothing but give the slice a value.
func (l *Loop) followsBirth(value ast.Expr) bool {
	birth, _ := l.Previous(l.Stmt).(*ast.AssignStmt)
	return birth != nil && len(birth.Rhs) == 1 && birth.Rhs[0] == value &&
		l.LineOf(birth.Pos()) == l.LineOf(birth.End())
}
