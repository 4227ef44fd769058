package sliceindex

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Others is what a line may allocate besides growing a slice.
type Others struct {
	Types   []types.Type // single values, such as the T of &T{}
	Unsized bool         // strings, map entries and the like
	Makes   int          // slices made with a computed length
}

// Any reports whether the line may allocate something else at all.
func (o Others) Any() bool { return len(o.Types) > 0 || o.Unsized }

// Others lists a line's other allocations, erring towards too many.
func (f *File) Others(line int) (o Others) {
	for _, n := range f.on(line) {
		switch n := n.(type) {
		case *ast.CompositeLit:
			o.literal(f.Info.TypeOf(n), len(n.Elts))
		case *ast.UnaryExpr:
			if _, ok := n.X.(*ast.CompositeLit); ok && n.Op == token.AND {
				o.Types = append(o.Types, f.Info.TypeOf(n.X))
			}
		case *ast.Ident:
			if v, ok := f.Info.Defs[n].(*types.Var); ok && f.mayMove(v) {
				o.Types = append(o.Types, v.Type())
			}
		case *ast.CallExpr:
			o.call(f, n)
		case *ast.BinaryExpr:
			o.Unsized = o.Unsized || n.Op == token.ADD && isString(f.Info.TypeOf(n)) && f.Info.Types[n].Value == nil
		case *ast.AssignStmt:
			o.Unsized = o.Unsized || n.Tok == token.ADD_ASSIGN || slices.ContainsFunc(n.Lhs, f.isMapEntry)
			for i, value := range n.Rhs {
				o.boxed(f.Info.TypeOf(value), f.Info.TypeOf(n.Lhs[i]))
			}
		case *ast.KeyValueExpr:
			o.boxed(f.Info.TypeOf(n.Value), f.Info.TypeOf(n.Key))
		case *ast.FuncLit, *ast.GoStmt, *ast.DeferStmt:
			o.Unsized = true
		}
	}
	return o
}

func (o *Others) literal(t types.Type, n int) {
	if elem := elemOf(t); elem != nil {
		o.Types = append(o.Types, types.NewArray(elem, int64(n)))
	} else if _, isMap := underlying(t).(*types.Map); isMap {
		o.Unsized = true
	}
}

// boxed adds a value that is put in an interface.
func (o *Others) boxed(value, to types.Type) {
	_, isPointer := underlying(value).(*types.Pointer)
	if value != nil && to != nil && types.IsInterface(to) && !types.IsInterface(value) && !isPointer {
		o.Types = append(o.Types, value)
	}
}

func (o *Others) call(f *File, call *ast.CallExpr) {
	fun, result := f.Info.Types[call.Fun], f.Info.TypeOf(call)
	signature, _ := underlying(fun.Type).(*types.Signature)
	switch name := f.calleeName(call); {
	case fun.IsType() && types.IsInterface(result):
		o.boxed(f.Info.TypeOf(call.Args[0]), result)
	case fun.IsType():
		o.Unsized = o.Unsized || isString(result) != isString(f.Info.TypeOf(call.Args[0]))
	case fun.IsBuiltin() && name == "new":
		o.Types = append(o.Types, f.Info.TypeOf(call.Args[0]))
	case fun.IsBuiltin() && name == "make":
		if n, ok := f.Constant(call.Args[len(call.Args)-1]); ok && elemOf(result) != nil {
			o.literal(result, int(n))
		} else if !f.isSpreadInPlace(call) {
			o.Unsized, o.Makes = true, o.Makes+1
		}
	case signature != nil && !call.Ellipsis.IsValid():
		o.arguments(f, call, signature, fun.IsBuiltin())
	}
}

// isSpreadInPlace tells the make of append(x, make([]T, n)...), which is compiled away.
func (f *File) isSpreadInPlace(call *ast.CallExpr) bool {
	return slices.ContainsFunc(f.Writes[f.Line(call.Lparen)], func(w *Write) bool { return w.Via == report.Append && w.Spread == call })
}

// arguments adds the values that are boxed in interfaces, and a variadic call's slice.
func (o *Others) arguments(f *File, call *ast.CallExpr, s *types.Signature, builtin bool) {
	last := s.Params().Len() - 1
	if last < 0 {
		return
	}
	for i, arg := range call.Args {
		param := s.Params().At(min(i, last)).Type()
		if s.Variadic() && i >= last {
			if i == last && !builtin {
				o.literal(param, len(call.Args)-last)
			}
			param = elemOf(param)
		}
		o.boxed(f.Info.TypeOf(arg), param)
	}
}

// mayMove reports whether a variable may be moved to the heap where it is declared.
func (f *File) mayMove(v *types.Var) bool {
	return slices.ContainsFunc(f.Mentions(v), func(use ast.Expr) bool {
		return f.FuncAt(use) != f.FuncAt(f.Declaration(v)) || f.IsAddressed(use)
	})
}

// IsAddressed reports whether the address is taken of a variable, an element, or a part of either.
func (f *File) IsAddressed(e ast.Expr) bool {
	for {
		outer, _ := f.Parent(e).(ast.Expr)
		if outer != nil && f.Addressed(outer) == e {
			return true
		}
		switch outer := outer.(type) {
		case *ast.ParenExpr:
		case *ast.SelectorExpr:
			if syntax.Is[*types.Pointer](f.Underlying(e)) {
				return false
			}
		case *ast.IndexExpr:
			if outer.X != e || !syntax.Is[*types.Array](f.Underlying(e)) {
				return false
			}
		default:
			return false
		}
		e = outer
	}
}

func (f *File) isMapEntry(e ast.Expr) bool {
	index, ok := e.(*ast.IndexExpr)
	return ok && syntax.Is[*types.Map](f.Underlying(index.X))
}

func underlying(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	return t.Underlying()
}

func isString(t types.Type) bool {
	basic, ok := underlying(t).(*types.Basic)
	return ok && basic.Info()&types.IsString != 0
}
