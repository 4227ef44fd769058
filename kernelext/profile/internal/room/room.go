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
	shadowed := func(name string) bool { return w.File.LookUp(name, w.Expr.Pos()) != types.Universe.Lookup(name) }
	return w.File.Editable() && w.Statement() != nil && (!w.Via.IsWriter() || w.IsPlainWriter()) &&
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
		pointsInto := f.Addressed(n) != nil && f.RootVar(f.Addressed(n)) == v
		return pointsInto && n.Pos() < until && !w.Via.IsWriter()
	})
}

// isNew reports whether a declared value, which may be nil, has an array that nothing else holds.
func isNew(f *sliceindex.File, value ast.Expr) bool {
	if address := f.Addressed(value); address != nil {
		value = address
	}
	return value == nil || f.Info.Types[value].IsNil() || syntax.Is[*ast.CompositeLit](value) ||
		f.Calls(value, "make") || f.Calls(value, "new") && f.Info.Types[value.(*ast.CallExpr).Args[0]].IsType()
}

// isHarmless reports whether a mention is s = append(s, …), len(s), s[i], range s or return s,
// or one of the methods of a writer that cannot tell its capacity.
func isHarmless(w *sliceindex.Op, use ast.Expr) bool {
	f := w.File
	isWrite := func(n ast.Node) bool {
		return slices.ContainsFunc(w.Var.Writes, func(other *sliceindex.Op) bool {
			return other.Via == w.Via && other.Statement() != nil && (n == other.Statement() || n == other.Expr)
		})
	}
	switch user := f.Parent(use).(type) {
	case *ast.CallExpr:
		return f.Calls(user, "len") || isWrite(user) && user.Args[0] == use && (f.Calls(user, "append") || f.Prints(user))
	case *ast.UnaryExpr:
		return f.Prints(f.Parent(user)) && w.Via.IsWriter()
	case *ast.AssignStmt:
		return isWrite(user)
	case *ast.RangeStmt:
		return user.X == use
	case *ast.SelectorExpr:
		methods := []string{"Write", "WriteString", "WriteByte", "WriteRune", "String", "Len"}
		return w.Via.IsWriter() && syntax.Is[*ast.CallExpr](f.Parent(user)) && slices.Contains(methods, user.Sel.Name)
	case *ast.IndexExpr, *ast.ReturnStmt:
		return true
	}
	return false
}
