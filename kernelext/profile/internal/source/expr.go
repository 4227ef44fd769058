package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// contains reports whether a node under root, which may be nil, passes a test.
func contains(root ast.Node, test func(ast.Node) bool) (found bool) {
	if root != nil {
		ast.Inspect(root, func(n ast.Node) bool {
			found = found || n != nil && test(n)
			return !found
		})
	}
	return found
}

func holds(n ast.Node, pos token.Pos) bool { return n != nil && n.Pos() <= pos && pos < n.End() }

// Pure reports whether an expression can be read again with no effect, and fits on a line.
func (f *File) Pure(e ast.Expr) bool {
	return f.Line(e.Pos()) == f.Line(e.End()) && !contains(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			return f.calleeName(n) != "len"
		case *ast.UnaryExpr:
			return n.Op == token.ARROW
		case *ast.CompositeLit, *ast.FuncLit:
			return true
		case *ast.BinaryExpr:
			return n == e
		}
		return false
	})
}

// harmless reports whether reading e can neither panic nor race.
func (f *File) harmless(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, isVar := f.Info.Uses[e].(*types.Var)
		return !isVar || v.Kind() != types.PackageVar
	case *ast.SelectorExpr:
		s := f.Info.Selections[e]
		return f.Info.Types[e].Value != nil || s != nil && !s.Indirect() && f.harmless(e.X)
	}
	return false
}

// Mentions reports whether the factors of an amount use a variable that e declares.
func (f *File) Mentions(a Amount, e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && slices.ContainsFunc(a.factors(), func(x factor) bool { return f.mentions(x.expr, f.Info.ObjectOf(id)) })
}

func (f *File) mentions(root ast.Node, obj types.Object) bool {
	return f.uses(root, func(used types.Object) bool { return used == obj })
}

func (f *File) uses(root ast.Node, test func(types.Object) bool) bool {
	return contains(root, func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && f.Info.Uses[id] != nil && test(f.Info.Uses[id])
	})
}

// declaredIn reports whether e uses a name that is declared within a node.
func (f *File) declaredIn(e ast.Expr, scope ast.Node) bool {
	return f.uses(e, func(obj types.Object) bool { return holds(scope, obj.Pos()) })
}

// assignedIn reports whether a variable or field that e reads is assigned within a node.
func (f *File) assignedIn(e ast.Expr, scope ast.Node) bool {
	read := func(target ast.Expr) bool {
		key := f.key(target)
		return key != "" && contains(e, func(n ast.Node) bool { part, ok := n.(ast.Expr); return ok && f.key(part) == key })
	}
	return contains(scope, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			return slices.ContainsFunc(n.Lhs, read)
		case *ast.IncDecStmt:
			return read(n.X)
		case *ast.UnaryExpr:
			return n.Op == token.AND && read(n.X)
		}
		return false
	})
}

// FreeName returns a name that the function around a position does not use.
func (f *File) FreeName(pos token.Pos, names ...string) string {
	fn := f.Function(f.Line(pos))
	for _, name := range names {
		if fn != nil && !contains(fn, func(n ast.Node) bool { id, ok := n.(*ast.Ident); return ok && id.Name == name }) {
			return name
		}
	}
	return ""
}

// Above returns where to put a statement before s: above its comment, if it has one.
func (f *File) Above(s ast.Stmt) token.Pos {
	column := func(pos token.Pos) int { return f.Fset.PositionFor(pos, false).Column }
	for _, group := range f.Syntax.Comments {
		if f.Line(group.End()) == f.Line(s.Pos())-1 && column(group.Pos()) == column(s.Pos()) {
			return group.Pos()
		}
	}
	return s.Pos()
}

// Means reports whether an amount's names mean at a position what they do where they stand.
func (f *File) Means(a Amount, pos token.Pos) bool {
	return !slices.ContainsFunc(a.factors(), func(x factor) bool {
		return f.uses(x.expr, func(obj types.Object) bool {
			scoped := obj.Parent() != nil && obj.Pkg() == f.Types
			return scoped && f.Lookup(obj.Name(), pos) != obj
		})
	})
}

// Plain reports whether the built-in functions that a change calls can be called at the write.
func (w *Write) Plain() bool {
	return !slices.ContainsFunc([]string{"cap", "len", "make", "true"}, func(name string) bool {
		return w.File.Lookup(name, w.Call.Pos()) != types.Universe.Lookup(name)
	})
}
