package syntax

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// Underlying returns the underlying type of e, or nil. For a type parameter that
// stands for slices, it is that of the slices.
func (f *File) Underlying(e ast.Expr) types.Type {
	t := f.Info.TypeOf(e)
	if t == nil {
		return nil
	}
	if slice := SliceOf(t); slice != nil {
		return slice
	}
	return t.Underlying()
}

// SliceOf returns the slice type behind a type or a type parameter, or nil.
func SliceOf(t types.Type) *types.Slice {
	if t == nil {
		return nil
	}
	if parameter, ok := types.Unalias(t).(*types.TypeParam); ok {
		return sliceInConstraint(parameter.Constraint())
	}
	slice, _ := t.Underlying().(*types.Slice)
	return slice
}

func sliceInConstraint(t types.Type) *types.Slice {
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return t
	case *types.Union:
		if t.Len() == 1 {
			return sliceInConstraint(t.Term(0).Type())
		}
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			if slice := sliceInConstraint(embedded); slice != nil {
				return slice
			}
		}
	}
	return nil
}

// IsSlice reports whether e is a slice, other than a bare nil.
func (f *File) IsSlice(e ast.Expr) bool {
	return Is[*types.Slice](f.Underlying(e)) && !f.Info.Types[e].IsNil() && !f.Info.Types[e].IsType()
}

// IsString reports whether e is a string that is not a constant.
func (f *File) IsString(e ast.Expr) bool {
	basic, ok := f.Underlying(e).(*types.Basic)
	return ok && basic.Info()&types.IsString != 0 && f.Info.Types[e].Value == nil && !f.Info.Types[e].IsType()
}

// Constant returns the value of e, if it is a constant whole number.
func (f *File) Constant(e ast.Expr) (n int64, known bool) {
	if value := f.Info.Types[e].Value; value != nil && constant.ToInt(value).Kind() == constant.Int {
		return constant.Int64Val(constant.ToInt(value))
	}
	return 0, false
}

// IsZero reports whether e is the constant 0.
func (f *File) IsZero(e ast.Expr) bool {
	n, known := f.Constant(e)
	return known && n == 0
}

// UsesObject reports whether a name within n stands for an object that is wanted.
func (f *File) UsesObject(n ast.Node, wanted func(types.Object) bool) bool {
	return Contains(n, func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && f.Info.Uses[id] != nil && wanted(f.Info.Uses[id])
	})
}

// Repeatable reports whether e can be written out and evaluated a second time.
func (f *File) Repeatable(e ast.Expr) bool {
	return !strings.Contains(f.Text(e), "\n") && !Contains(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			convertsNil := f.Calls(n, Conversion) && f.Info.Types[n.Args[0]].IsNil()
			return !convertsNil && !f.Calls(n, "len", "cap", "min", "max")
		case *ast.UnaryExpr:
			return n.Op == token.ARROW
		}
		return Is[*ast.CompositeLit](n) || Is[*ast.FuncLit](n)
	})
}

// Emptied reports whether e is x[:0].
func (f *File) Emptied(e ast.Node) bool {
	cut, ok := e.(*ast.SliceExpr)
	return ok && cut.High != nil && !cut.Slice3 && f.IsZero(cut.High)
}

// AssignedTo returns the left side that a right side goes to, or nil.
func (f *File) AssignedTo(e ast.Expr) ast.Expr {
	left, right := sides(f.Parent(e))
	if i := slices.Index(right, e); i >= 0 && len(left) == len(right) {
		return left[i]
	}
	return nil
}

// ValueOf returns the right side that a left side gets, or nil. It may have several results.
func (f *File) ValueOf(target ast.Expr) ast.Expr {
	left, right := sides(f.Parent(target))
	if i := slices.Index(left, target); i >= 0 && len(right) > 0 {
		return right[min(i, len(right)-1)]
	}
	return nil
}

func sides(n ast.Node) (left, right []ast.Expr) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs, n.Rhs
	case *ast.ValueSpec:
		for _, name := range n.Names {
			left = append(left, name)
		}
		return left, n.Values
	}
	return nil, nil
}

// Values returns all that is assigned to a variable or a field, its first value included.
func (f *File) Values(v *types.Var) (values []ast.Expr) {
	for _, target := range append([]ast.Expr{f.declared[v]}, f.mentions[v]...) {
		if value := f.ValueOf(target); value != nil {
			values = append(values, value)
		} else if pair, ok := f.Parent(target).(*ast.KeyValueExpr); ok && pair.Key == target && v.IsField() {
			values = append(values, pair.Value)
		}
	}
	return values
}

// IsTarget reports whether e is given a new value that does not depend on its old one.
func (f *File) IsTarget(e ast.Expr) bool {
	assign, ok := f.Parent(e).(*ast.AssignStmt)
	return ok && slices.Contains(assign.Lhs, e) && (assign.Tok == token.ASSIGN || assign.Tok == token.DEFINE)
}

// IsWritten reports whether e is assigned to in any way.
func (f *File) IsWritten(e ast.Expr) bool {
	assign, ok := f.Parent(e).(*ast.AssignStmt)
	return ok && slices.Contains(assign.Lhs, e) || Is[*ast.IncDecStmt](f.Parent(e))
}

// FeedsItself reports whether e, made from source, is assigned back to source.
func (f *File) FeedsItself(e, source ast.Expr) bool {
	target := f.AssignedTo(e)
	return target != nil && f.Same(target, source) && Is[*ast.AssignStmt](f.Parent(e))
}

// Same reports whether two expressions are the same variable or the same part of one.
func (f *File) Same(a, b ast.Expr) bool {
	return f.Text(ast.Unparen(a)) == f.Text(ast.Unparen(b)) && f.RootVar(a) == f.RootVar(b)
}

// Origin strips from e whatever may keep its array: cuts, appends and conversions.
func (f *File) Origin(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.SliceExpr:
		return f.Origin(e.X)
	case *ast.CallExpr:
		if f.Appends(e) || f.Resizes(e) || f.Calls(e, Conversion, "slices.Clip") && f.IsSlice(e.Args[0]) {
			return f.Origin(e.Args[0])
		}
	}
	return ast.Unparen(e)
}

// Root returns the name that a chain of selectors, indices and slicings starts from, or nil.
func Root(e ast.Expr) *ast.Ident {
	switch n := ast.Unparen(e).(type) {
	case *ast.Ident:
		return n
	case *ast.SelectorExpr:
		return Root(n.X)
	case *ast.IndexExpr:
		return Root(n.X)
	case *ast.SliceExpr:
		return Root(n.X)
	case *ast.StarExpr:
		return Root(n.X)
	}
	return nil
}

// RootVar returns the variable that [Root] names, or nil.
func (f *File) RootVar(e ast.Expr) *types.Var {
	v, _ := f.Info.ObjectOf(Root(e)).(*types.Var)
	return v
}

// Named returns the variable or field that e is, or nil.
func (f *File) Named(e ast.Expr) *types.Var {
	if sel, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		e = sel.Sel
	}
	id, _ := ast.Unparen(e).(*ast.Ident)
	v, _ := origin(f.Info.ObjectOf(id)).(*types.Var)
	return v
}
