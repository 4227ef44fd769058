package sliceindex

import (
	"go/ast"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// Start is the kind of value that a variable is given.
type Start int

// The kinds.
const (
	Nil   Start = iota // or a new Builder or Buffer
	Empty              // not nil, and with no capacity
	Fixed              // made with a constant capacity
	Sized              // made with a capacity that is computed
	Unknown
)

// Origin is a place where a variable gets a slice that did not grow from its own.
type Origin struct {
	File  *File
	Start Start
	Value ast.Expr // nil in `var x []T`
	Cap   int64    // of a Fixed one
	At    ast.Node // the statement or the part of one that gives it
}

func (f *File) start(value ast.Expr) (Start, int64) {
	if value == nil || f.Info.Types[value].IsNil() {
		return Nil, 0
	}
	switch e := ast.Unparen(value).(type) {
	case *ast.UnaryExpr:
		if _, ok := e.X.(*ast.CompositeLit); ok {
			return f.start(e.X)
		}
	case *ast.CompositeLit:
		if writerOf(f.Info.TypeOf(e)) != "" {
			return Nil, 0
		}
		return withCap(int64(len(e.Elts)))
	case *ast.CallExpr:
		switch {
		case f.Calls(e, "new"), f.Calls(e, syntax.Conversion, "bytes.NewBuffer") && f.Info.Types[e.Args[0]].IsNil():
			return Nil, 0
		case f.Calls(e, "make"):
			if n, ok := f.Constant(e.Args[len(e.Args)-1]); ok {
				return withCap(n)
			}
			return Sized, 0
		}
	}
	return Unknown, 0
}

func withCap(n int64) (Start, int64) {
	if n == 0 {
		return Empty, 0
	}
	return Fixed, n
}

// Declaration returns the statement `var x []T`, if that is how the slice starts.
func (o *Origin) Declaration() ast.Node {
	spec, _ := o.At.(*ast.ValueSpec)
	decl, _ := o.File.Parent(o.At).(*ast.GenDecl)
	if spec == nil || len(spec.Names) != 1 || len(spec.Values) > 0 || decl.Lparen.IsValid() {
		return nil
	}
	return decl
}

// Bare reports whether the value of an Empty origin is plainly that, and written on one line.
func (o *Origin) Bare() bool {
	call, _ := o.Value.(*ast.CallExpr)
	return (syntax.Is[*ast.CompositeLit](o.Value) || call != nil && o.File.IsZero(call.Args[1])) && o.File.Line(o.Value.Pos()) == o.File.Line(o.Value.End())
}
