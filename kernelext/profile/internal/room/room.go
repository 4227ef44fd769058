// Package room writes the edits that give a slice more capacity. There are two forms. With
// either, on every input, the program does the same and allocates at most about twice as much.
//
// A reserve ([Loop]) is one line before a loop that adds the same number of elements
// in each round, to a local slice that nothing else reaches.
//
// Doubling ([Double]) goes directly before an append that must allocate anyway.
//
// Each test here lists what is allowed. Code that it does not know gets no edit.
package room

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// When returns an if statement.
func When(condition string, lines ...string) []string {
	block := []string{"if " + condition + " {"}
	for _, line := range lines {
		block = append(block, "\t"+line)
	}
	return append(block, "}")
}

// above returns the edit that puts lines before a statement: above its comment, if it has one.
func above(f *sliceindex.File, s ast.Stmt, lines ...string) edit.Edit {
	column := func(pos token.Pos) int { return f.Fset.PositionFor(pos, false).Column }
	for _, group := range f.Syntax.Comments {
		if f.Line(group.End()) == f.Line(s.Pos())-1 && column(group.Pos()) == column(s.Pos()) {
			return f.Edit.LinesBefore(group.Pos(), lines...)
		}
	}
	return f.Edit.LinesBefore(s.Pos(), lines...)
}

// mayEdit reports whether a patch may touch a write's file, and call the built-in functions there.
func mayEdit(w *sliceindex.Op) bool {
	shadowed := func(name string) bool { return w.LookUp(name, w.Expr.Pos()) != types.Universe.Lookup(name) }
	return w.Editable() && w.Statement() != nil &&
		!slices.ContainsFunc([]string{"append", "cap", "len", "make"}, shadowed)
}

// isOwn reports whether a write is to a local slice that nothing else reaches before a position,
// and whether no code before that can tell its capacity, or whether it is nil.
func isOwn(w *sliceindex.Op, until token.Pos) bool {
	f, v := w.File, w.Var.Local
	name := f.Declaration(v)
	if name == nil || syntax.IsParam(v) || syntax.Is[*ast.RangeStmt](f.Parent(name)) || !isNew(f, f.ValueOf(name)) {
		return false
	}
	fn := f.FuncAt(name)
	return fn == f.FuncAt(w.Expr) && !syntax.Contains(fn, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BranchStmt:
			return n.Tok == token.GOTO
		case *ast.DeferStmt: // it may recover, and then the caller gets the slice
			return v.Kind() == types.ResultVar
		case *ast.Ident:
			return f.Info.Uses[n] == v && n.Pos() < until && (f.FuncAt(n) != fn || !isHarmless(w, n))
		}
		return f.Addressed(n) != nil && f.RootVar(f.Addressed(n)) == v && n.Pos() < until
	})
}

// isNew reports whether a declared value, which may be nil, has an array that nothing else holds.
func isNew(f *sliceindex.File, value ast.Expr) bool {
	return value == nil || f.Info.Types[value].IsNil() || syntax.Is[*ast.CompositeLit](value) || f.Calls(value, "make")
}

// isHarmless reports whether a mention is in s = append(s, …), len(s), s[i], range s or return s.
func isHarmless(w *sliceindex.Op, use ast.Expr) bool {
	user := w.Parent(use)
	loop, _ := user.(*ast.RangeStmt)
	isAppended := slices.ContainsFunc(w.Var.Writes, func(other *sliceindex.Op) bool {
		s := other.Statement()
		return other.Via == report.Append && s != nil && (user == s || use == other.Call().Args[0])
	})
	return isAppended || w.Calls(user, "len") || loop != nil && loop.X == use ||
		syntax.Is[*ast.IndexExpr](user) || syntax.Is[*ast.ReturnStmt](user)
}
