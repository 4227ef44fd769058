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
	if stmt == nil || !mayEdit(w) || f.UsesObject(w.Target, func(o types.Object) bool { return syntax.Within(stmt, o.Pos()) }) {
		return nil
	}
	l := &Loop{Op: w, Stmt: stmt}
	n, body := roundsOf(f, stmt)
	each, known := l.added(body)
	if n.text == "" || !known || each.most == 0 || len(l.writesIn(stmt)) > len(l.writesIn(body)) || !f.Repeatable(n.of) {
		return nil
	}
	if l.Length, l.signed = n.text, n.signed; each.most > 1 {
		l.Length = fmt.Sprint(each.most, "*", n.text)
	}
	if f.UsesObject(n.of, func(o types.Object) bool { return o == f.Named(w.Target) }) {
		return nil
	}
	for syntax.Is[*ast.LabeledStmt](f.Parent(l.Stmt)) {
		l.Stmt = f.Parent(l.Stmt).(ast.Stmt)
	}
	l.Own = isOwn(w, stmt.End()) && f.LoopAround(stmt) == f.LoopAround(f.Declaration(w.Var.Local))
	switch {
	case each.least < each.most || n.fewer || syntax.Contains(body, l.leavesEarly):
		l.Risk = report.AddsFewer
	case !l.Own:
		l.Risk = report.Reachable
	case n.unbounded && syntax.Contains(body, l.mayFail):
		l.Risk = report.Untrusted
	}
	l.Whole = l.Risk != report.AddsFewer && len(l.writesIn(stmt)) == len(w.Var.Writes)
	return l
}

func (l *Loop) writesIn(n ast.Node) []*sliceindex.Op {
	return xslices.Filter(l.Var.Writes, func(w *sliceindex.Op) bool { return syntax.Within(n, w.Expr.Pos()) })
}

// span is the fewest and the most elements that a statement adds, if it comes to its end.
type span struct{ least, most int64 }

// added returns what a statement adds, if that is a constant on every path.
func (l *Loop) added(s ast.Stmt) (n span, known bool) {
	writes := l.writesIn(s)
	if len(writes) == 0 {
		return n, true
	}
	switch s := s.(type) {
	case *ast.BlockStmt:
		return l.inTurn(s.List)
	case *ast.CaseClause:
		return l.inTurn(s.Body)
	case *ast.IfStmt:
		return l.oneOf(s.Body, s.Else)
	case *ast.SwitchStmt:
		return l.cases(s.Body.List)
	case *ast.TypeSwitchStmt:
		return l.cases(s.Body.List)
	}
	w := writes[0]
	return span{w.Count, w.Count}, len(writes) == 1 && w.Statement() == s && w.Count >= 0 && l.File.Same(w.Target, l.Target)
}

func (l *Loop) inTurn(list []ast.Stmt) (sum span, known bool) {
	for _, s := range list {
		n, known := l.added(s)
		if !known {
			return sum, false
		}
		sum = span{sum.least + n.least, sum.most + n.most}
	}
	return sum, true
}

func (l *Loop) cases(clauses []ast.Stmt) (span, bool) {
	if !slices.ContainsFunc(clauses, func(c ast.Stmt) bool { return c.(*ast.CaseClause).List == nil }) {
		clauses = append(slices.Clip(clauses), nil)
	}
	return l.oneOf(clauses...)
}

func (l *Loop) oneOf(branches ...ast.Stmt) (either span, known bool) {
	for i, branch := range branches {
		n, known := l.added(branch)
		if !known {
			return n, false
		}
		if i == 0 {
			either = n
		}
		either = span{min(either.least, n.least), max(either.most, n.most)}
	}
	return either, true
}

// leavesEarly reports whether a statement may pass over a write, other than by returning an error without the slice.
func (l *Loop) leavesEarly(n ast.Node) bool {
	f := l.File
	switch n := n.(type) {
	case *ast.BranchStmt:
		target := f.Enclosing(n, func(outer ast.Node) bool {
			return syntax.IsLoop(outer) || n.Tok == token.BREAK && syntax.Is[*ast.CaseClause](outer)
		})
		return n.Label != nil || n.Tok == token.FALLTHROUGH || len(l.writesIn(target)) > 0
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

// mayFail reports whether a node may panic, return or wait.
func (l *Loop) mayFail(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.CallExpr:
		return !l.File.Calls(n, "append", "len", "min", "max", syntax.Conversion) && len(l.writesIn(n)) == 0
	case *ast.BinaryExpr:
		return (n.Op == token.QUO || n.Op == token.REM) && l.File.Info.Types[n.Y].Value == nil
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.SelectorExpr:
		return l.File.Info.Selections[n] != nil && l.File.Info.Selections[n].Indirect()
	case *ast.Ident, *ast.BasicLit, *ast.ParenExpr, *ast.CompositeLit, *ast.KeyValueExpr, *ast.ArrayType,
		*ast.AssignStmt, *ast.IncDecStmt, *ast.ExprStmt, *ast.IfStmt, *ast.BlockStmt:
		return false
	}
	return true
}

// Reserve returns the edit that makes room for Length, and whether it does so by make.
// A nil slice stays nil if there is nothing to add.
func (l *Loop) Reserve() (e edit.Edit, byMake, ok bool) {
	f, x := l.File, l.File.Text(l.Target)
	typ := f.Spell(f.Info.TypeOf(l.Target), l.Stmt.Pos())
	making := fmt.Sprintf("make(%s, 0, %s)", typ, l.Length)
	born := f.ValueOf(f.Declaration(l.Var.Local))
	isEmpty := l.Own && typ != "" && !l.Via.IsWriter() && syntax.Within(l.Stmt, l.Var.Writes[0].Expr.Pos()) &&
		(born == nil || f.IsEmpty(born))
	var line string
	var imports []string
	switch prefix, hasSlices := f.Edit.Qualifier("slices", l.Stmt.Pos()); {
	case l.Via.IsWriter():
		line = fmt.Sprintf("%s.Grow(%s)", x, l.Length)
	case isEmpty && born != nil && !l.signed && l.followsBirth(born):
		return f.Edit.Replace(born.Pos(), born.End(), making), true, true
	case isEmpty && (l.signed || !hasSlices):
		return above(f, l.Stmt, When(l.Length+" > 0", x+" = "+making)...), true, true
	case hasSlices:
		line, imports = fmt.Sprintf("%s = %sGrow(%[1]s, %[3]s)", x, prefix, l.Length), []string{"slices"}
	default:
		return e, false, false
	}
	lines := []string{line}
	if l.signed {
		lines = When(l.Length+" > 0", line)
	}
	return above(f, l.Stmt, lines...).Importing(imports...), false, true
}

// followsBirth reports whether the statement before the loop does nothing but give the slice a value.
func (l *Loop) followsBirth(value ast.Expr) bool {
	birth, _ := l.File.Previous(l.Stmt).(*ast.AssignStmt)
	return birth != nil && len(birth.Rhs) == 1 && birth.Rhs[0] == value && l.File.Line(value.Pos()) == l.File.Line(value.End())
}
