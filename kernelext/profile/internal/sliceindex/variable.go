package sliceindex

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Variable is a variable, a field of any value of a type, or any element of a map.
type Variable struct {
	Local   *types.Var // if it belongs to a function
	Writes  []*Write
	Origins []Origin
	Returns []report.Place // lines that return it, or assign it, as it is
	Slides  bool           // x = x[1:]
	Forked  bool           // y = append(x, …)
	// Managed is set if it is emptied, grown by hand, or changed through a pointer.
	Managed bool
}

// All reports whether the variable only ever starts in these ways.
func (v *Variable) All(starts ...Start) bool {
	return !syntax.IsParam(v.Local) && !slices.ContainsFunc(v.Origins, func(o Origin) bool { return !slices.Contains(starts, o.Start) })
}

// Presized reports whether a local variable is always made with a computed capacity.
func (v *Variable) Presized() bool { return v.Local != nil && len(v.Origins) > 0 && v.All(Sized) }

func (x *Index) visit(f *File, node ast.Node) {
	switch n := node.(type) {
	case *ast.CallExpr:
		x.call(f, n)
	case *ast.AssignStmt:
		for i, to := range n.Lhs {
			x.assign(f, n, to, n.Rhs[min(i, len(n.Rhs)-1)])
		}
		x.handOut(f, n, n.Rhs)
	case *ast.ValueSpec:
		for i, name := range n.Names {
			if len(n.Values) == 0 {
				x.assign(f, n, name, nil)
			} else {
				x.assign(f, n, name, n.Values[min(i, len(n.Values)-1)])
			}
		}
	case *ast.RangeStmt:
		if n.Value != nil {
			x.assign(f, n, n.Value, n.X)
		}
	case *ast.KeyValueExpr:
		if name, ok := n.Key.(*ast.Ident); ok {
			x.assign(f, n, name, n.Value)
		}
	case *ast.UnaryExpr:
		if n.Op == token.AND && elemOf(f.Info.TypeOf(n.X)) != nil {
			x.variable(f, n.X).Managed = true
		}
	case *ast.ReturnStmt:
		x.handOut(f, n, n.Results)
	}
}

func (x *Index) handOut(f *File, s ast.Stmt, values []ast.Expr) {
	for _, value := range values {
		if _, ok := value.(*ast.Ident); ok && elemOf(f.Info.TypeOf(value)) != nil {
			v := x.variable(f, value)
			v.Returns = append(v.Returns, f.Place(s.Pos()))
		}
	}
}

func (x *Index) assign(f *File, at ast.Node, to, value ast.Expr) {
	t := f.Info.TypeOf(to)
	if elemOf(t) == nil && writerOf(t) == "" || f.key(to) == "" {
		return
	}
	v := x.variable(f, to)
	if value == nil || f.key(f.grown(value)) != f.key(to) {
		o := Origin{File: f, Value: value, At: at}
		o.Start, o.Cap = f.start(value)
		v.Origins = append(v.Origins, o)
		return
	}
	for n := range ast.Preorder(value) {
		if cut, ok := n.(*ast.SliceExpr); ok && f.key(cut.X) == f.key(to) {
			v.Managed = true
			if cut.Low != nil && cut.X == f.grown(value) {
				low, known := f.Constant(cut.Low)
				v.Slides = v.Slides || !known || low > 0
			}
		}
	}
}
