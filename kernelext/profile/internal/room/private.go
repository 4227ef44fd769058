package room

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
)

// isPrivate reports whether only its own function's statements can see a variable:
// no closure or pointer reaches it, and no caller gets it after a panic.
func isPrivate(f *sliceindex.File, v *types.Var) bool {
	return isUncaptured(f, v) && !slices.ContainsFunc(f.Mentions(v), f.IsAddressed)
}

func isUncaptured(f *sliceindex.File, v *types.Var) bool {
	if v == nil || v.IsField() || v.Kind() == types.PackageVar || f.Declaration(v) == nil {
		return false
	}
	fn := f.FuncAt(f.Declaration(v))
	if v.Kind() == types.ResultVar && syntax.Contains(fn, func(n ast.Node) bool { return syntax.Is[*ast.DeferStmt](n) }) {
		return false
	}
	return !slices.ContainsFunc(f.Mentions(v), func(use ast.Expr) bool { return f.FuncAt(use) != fn })
}

// isHarmless reports whether a mention of a slice can tell neither its capacity,
// nor whether it is nil, nor which array it has.
func isHarmless(w *sliceindex.Write, use ast.Expr) bool {
	f := w.File
	switch user := f.Parent(use).(type) {
	case *ast.CallExpr:
		own := slices.ContainsFunc(w.Var.Writes, func(other *sliceindex.Write) bool { return other.Call == user })
		return f.Calls(user, "len") || own && user.Args[0] == use && (f.Calls(user, "append") || callsStandard(f, user))
	case *ast.AssignStmt:
		return slices.Contains(user.Lhs, use)
	case *ast.IndexExpr:
		return !f.IsAddressed(user)
	case *ast.RangeStmt:
		return user.X == use
	}
	return false
}

// isHarmlessToWriter is [isHarmless] for a strings.Builder or a bytes.Buffer. Bytes
// can tell only whether there is an array.
func isHarmlessToWriter(f *sliceindex.File, use ast.Expr, hasArrayAnyway bool) bool {
	if address, ok := f.Parent(use).(*ast.UnaryExpr); ok {
		use = address
	}
	switch user := f.Parent(use).(type) {
	case *ast.SelectorExpr:
		method := user.Sel.Name
		return syntax.Is[*ast.CallExpr](f.Parent(user)) &&
			(slices.Contains([]string{"Write", "WriteString", "WriteByte", "WriteRune", "String", "Len"}, method) || method == "Bytes" && hasArrayAnyway)
	case *ast.CallExpr:
		return f.Calls(user, "fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln", "io.WriteString") && callsStandard(f, user)
	}
	return false
}

func callsStandard(f *sliceindex.File, call *ast.CallExpr) bool {
	fn := f.FuncCalled(call)
	if fn == nil || fn.Pkg() == nil {
		return false
	}
	imported := f.Package.Imports[fn.Pkg().Path()]
	return imported != nil && imported.Module == nil
}

// isSteady reports whether e can be read anywhere in the run, with no panic or
// race, and has the same value throughout.
func (r *Room) isSteady(e ast.Expr) bool {
	f := r.File
	v := f.StorageOf(e)
	return isPrivate(f, v) && isPath(f, e) && !syntax.Is[*types.Map](f.Underlying(e)) && !assignedIn(f, v, r.region()) &&
		f.LookUp(v.Name(), r.Before.Pos()) == v && !slices.ContainsFunc(r.First(), func(w *sliceindex.Write) bool { return f.LookUp(v.Name(), w.Call.Pos()) != v })
}

// isPath reports whether e is a name, or a field that is reached from one through no pointer.
func isPath(f *sliceindex.File, e ast.Expr) bool { return syntax.Is[*ast.Ident](owner(f, e)) }

// owner strips from e the fields that are reached through no pointer.
func owner(f *sliceindex.File, e ast.Expr) ast.Expr {
	if field, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		if s := f.Info.Selections[field]; s != nil && s.Kind() == types.FieldVal && !s.Indirect() {
			return owner(f, field.X)
		}
	}
	return ast.Unparen(e)
}

// assignedIn reports whether a node gives a value to a variable, or to a part of it.
func assignedIn(f *sliceindex.File, v *types.Var, n ast.Node) bool {
	return slices.ContainsFunc(f.Mentions(v), func(use ast.Expr) bool {
		for outer, ok := f.Parent(use).(ast.Expr); ok && f.StorageOf(outer) == v; outer, ok = f.Parent(use).(ast.Expr) {
			use = outer
		}
		loop, _ := f.Parent(use).(*ast.RangeStmt)
		return syntax.Within(n, use.Pos()) && (f.IsWritten(use) || loop != nil && loop.X != use)
	})
}

func (r *Room) region() ast.Node { return &ast.BlockStmt{Lbrace: r.Before.Pos(), List: r.run} }

// isInert reports whether evaluating e has no effect, cannot panic, and cannot see the slice of w.
func isInert(w *sliceindex.Write, e ast.Expr) bool {
	f := w.File
	all := func(list ...ast.Expr) bool {
		return !slices.ContainsFunc(list, func(e ast.Expr) bool { return !isInert(w, e) })
	}
	if known := f.Info.Types[e]; known.Value != nil || known.IsNil() {
		return true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident, *ast.SelectorExpr:
		v := f.StorageOf(e)
		return isPath(f, e) && isPrivate(f, v) && v != f.StorageOf(w.Target)
	case *ast.BinaryExpr:
		return (e.Op == token.ADD || e.Op == token.SUB || e.Op == token.MUL) && all(e.X, e.Y)
	case *ast.UnaryExpr:
		return e.Op == token.AND && syntax.Is[*ast.CompositeLit](e.X) && all(e.X)
	case *ast.CompositeLit:
		return syntax.Is[*types.Struct](f.Underlying(e)) && all(e.Elts...)
	case *ast.KeyValueExpr:
		return all(e.Value)
	}
	return false
}
