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
	for _, m := range f.Makings(line) {
		switch {
		case m.Via == report.Call || m.Via == report.Moved:
		case m.Count >= 0:
			o.Types = append(o.Types, types.NewArray(m.Elem, m.Count))
		case m.Via == report.Make:
			o.Unsized, o.Makes = true, o.Makes+1
		default:
			o.Unsized = true
		}
	}
	for _, n := range f.on(line) {
		switch n := n.(type) {
		case *ast.CompositeLit:
			o.Unsized = o.Unsized || syntax.Is[*types.Map](f.Underlying(n))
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
		case *ast.AssignStmt:
			o.Unsized = o.Unsized || slices.ContainsFunc(n.Lhs, f.isMapEntry)
			for i, value := range n.Rhs {
				o.boxed(f.Info.TypeOf(value), f.Info.TypeOf(n.Lhs[i]))
			}
		case *ast.ReturnStmt:
			for i, value := range n.Results {
				o.boxed(f.Info.TypeOf(value), f.FuncOf(n).Signature.Results().At(i).Type())
			}
		case *ast.KeyValueExpr:
			o.boxed(f.Info.TypeOf(n.Value), f.Info.TypeOf(n.Key))
		case *ast.FuncLit, *ast.GoStmt, *ast.DeferStmt:
			o.Unsized = true
		}
	}
	return o
}

// boxed adds a value that is put in an interface.
func (o *Others) boxed(value, to types.Type) {
	if value != nil && value != types.Typ[types.UntypedNil] && to != nil && types.IsInterface(to) && !types.IsInterface(value) && !syntax.Is[*types.Pointer](value.Underlying()) {
		o.Types = append(o.Types, value)
	}
}

func (o *Others) call(f *File, call *ast.CallExpr) {
	switch signature, _ := f.Underlying(call.Fun).(*types.Signature); {
	case f.Calls(call, syntax.Conversion):
		o.boxed(f.Info.TypeOf(call.Args[0]), f.Info.TypeOf(call))
	case f.Calls(call, "new"):
		o.Types = append(o.Types, f.Info.TypeOf(call.Args[0]))
	case f.Calls(call, "make") && !f.IsSlice(call):
		o.Unsized, o.Makes = true, o.Makes+1
	case signature != nil && signature.Params().Len() > 0 && !call.Ellipsis.IsValid():
		last := signature.Params().Len() - 1
		for i, arg := range call.Args {
			param := signature.Params().At(min(i, last)).Type()
			if signature.Variadic() && i >= last {
				param = elemOf(param)
			}
			o.boxed(f.Info.TypeOf(arg), param)
		}
	}
}

// isSpreadInPlace tells the make of append(x, make([]T, n)...), which is compiled away.
func (f *File) isSpreadInPlace(call *ast.CallExpr) bool {
	return slices.ContainsFunc(f.Writes[f.Line(call.Lparen)], func(w *Write) bool { return w.Via == report.Append && w.Spread == call })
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

func isString(t types.Type) bool {
	return t != nil && types.Identical(types.Default(t.Underlying()), types.Typ[types.String])
}
