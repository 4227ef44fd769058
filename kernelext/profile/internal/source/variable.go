package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Variable is a variable, a field of any value of a type, or any element of a map.
type Variable struct {
	Local   *types.Var // if it belongs to a function
	Writes  []*Write
	Origins []Origin
	Returns []report.Place // lines that return it as it is
	Slides  bool           // x = x[1:]
	Forked  bool           // y = append(x, …)
	// Managed is set if it is emptied, grown by hand, or changed through a pointer.
	Managed bool
	Exposed bool // a Buffer's Bytes are read, which may be nil
}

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
	at    inspector.Cursor
}

// All reports whether the variable only ever starts in these ways.
func (v *Variable) All(starts ...Start) bool {
	if v.Local != nil && (v.Local.Kind() == types.ParamVar || v.Local.Kind() == types.RecvVar) {
		return false
	}
	return !slices.ContainsFunc(v.Origins, func(o Origin) bool { return !slices.Contains(starts, o.Start) })
}

// Presized reports whether a local variable is always made with a computed capacity.
func (v *Variable) Presized() bool { return v.Local != nil && len(v.Origins) > 0 && v.All(Sized) }

func (x *Index) visit(f *File, c inspector.Cursor) {
	switch n := c.Node().(type) {
	case *ast.CallExpr:
		x.call(f, c, n)
	case *ast.AssignStmt:
		for i, to := range n.Lhs {
			x.assign(f, c, to, n.Rhs[min(i, len(n.Rhs)-1)])
		}
	case *ast.ValueSpec:
		for i, name := range n.Names {
			if len(n.Values) == 0 {
				x.assign(f, c, name, nil)
			} else {
				x.assign(f, c, name, n.Values[min(i, len(n.Values)-1)])
			}
		}
	case *ast.RangeStmt:
		if n.Value != nil {
			x.assign(f, c, n.Value, n.X)
		}
	case *ast.KeyValueExpr:
		if name, ok := n.Key.(*ast.Ident); ok {
			x.assign(f, c, name, n.Value)
		}
	case *ast.UnaryExpr:
		if n.Op == token.AND && elemOf(f.Info.TypeOf(n.X)) != nil {
			x.variable(f, n.X).Managed = true
		}
	case *ast.ReturnStmt:
		for _, result := range n.Results {
			if _, ok := result.(*ast.Ident); ok && elemOf(f.Info.TypeOf(result)) != nil {
				v := x.variable(f, result)
				v.Returns = append(v.Returns, f.Place(n.Pos()))
			}
		}
	}
}

func (x *Index) assign(f *File, at inspector.Cursor, to, value ast.Expr) {
	t := f.Info.TypeOf(to)
	if elemOf(t) == nil && writerOf(t) == "" || f.key(to) == "" {
		return
	}
	v := x.variable(f, to)
	if value == nil || f.key(f.grown(value)) != f.key(to) {
		o := Origin{File: f, Value: value, at: at}
		o.Start, o.Cap = f.start(value)
		v.Origins = append(v.Origins, o)
		return
	}
	ast.Inspect(value, func(n ast.Node) bool {
		if cut, ok := n.(*ast.SliceExpr); ok && f.key(cut.X) == f.key(to) {
			v.Managed = true
			if cut.Low != nil && (n == value || isFirstArgument(value, cut)) {
				low, known := f.constant(cut.Low)
				v.Slides = v.Slides || !known || low > 0
			}
		}
		return true
	})
}

func isFirstArgument(e, arg ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	return ok && call.Args[0] == arg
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
		switch name := f.calleeName(e); {
		case name == "new" && f.Info.Types[e.Fun].IsBuiltin():
			return Nil, 0
		case name == "make" && f.Info.Types[e.Fun].IsBuiltin():
			if n, ok := f.constant(e.Args[len(e.Args)-1]); ok {
				return withCap(n)
			}
			return Sized, 0
		case len(e.Args) == 1 && f.Info.Types[e.Args[0]].IsNil() && (f.Info.Types[e.Fun].IsType() || name == "NewBuffer"):
			return Nil, 0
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

// Capacity returns the third argument of a make, or nil.
func (o Origin) Capacity() ast.Expr {
	if call, ok := o.Value.(*ast.CallExpr); ok && len(call.Args) == 3 && o.Start != Unknown {
		return call.Args[2]
	}
	return nil
}

// Declaration returns the statement `var x []T`, if that is how the slice starts.
func (o *Origin) Declaration() ast.Node {
	spec, _ := o.at.Node().(*ast.ValueSpec)
	decl, _ := o.at.Parent().Node().(*ast.GenDecl)
	if spec == nil || len(spec.Names) != 1 || len(spec.Values) > 0 || decl.Lparen.IsValid() {
		return nil
	}
	return decl
}

// Bare reports whether the value is a slice of no elements, written on one line.
func (o *Origin) Bare() bool {
	length := int64(-1)
	switch e := o.Value.(type) {
	case *ast.CompositeLit:
		length = int64(len(e.Elts))
	case *ast.CallExpr:
		if n, ok := o.File.constant(e.Args[1]); ok {
			length = n
		}
	}
	return length == 0 && o.File.Line(o.Value.Pos()) == o.File.Line(o.Value.End())
}
