package sliceindex

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"path/filepath"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Variable is a variable, a field of any value of a type, or any element of a map.
type Variable struct {
	Local   *types.Var // if it belongs to a function
	Writes  []*Op
	Origins int            // how many places give it a slice that did not grow from its own
	Caps    []int64        // the constant capacities of those
	Returns []report.Place // lines that return it, or assign it, as it is
	Slides  bool           // x = x[1:]
	Forked  bool           // y = append(x, …)
	Managed bool           // x = x[:n], or &x: its length changes other than by its writes
}

// key names the variable or field that an expression reads, or is "". The
// elements of a map or a slice count as one. Objects are told by position, since
// each package has its own copy of those that it imports.
func (f *File) key(e ast.Expr) string {
	var of, suffix string
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v, ok := f.Info.ObjectOf(e).(*types.Var); ok && v.Pkg() != nil && e.Name != "_" {
			at := f.Fset.Position(v.Pos())
			return fmt.Sprint(v.Pkg().Path(), " ", filepath.Base(at.Filename), ":", at.Line, " ", v.Name())
		}
	case *ast.SelectorExpr:
		return f.key(e.Sel)
	case *ast.IndexExpr:
		of, suffix = f.key(e.X), "[]"
	case *ast.StarExpr:
		of, suffix = f.key(e.X), "*"
	}
	if of == "" {
		return ""
	}
	return of + suffix
}

// variable returns the variable that e reads, or else one that stands for e alone.
func (f *File) variable(e ast.Expr) *Variable {
	v := f.variables.get(cmp.Or(f.key(e), fmt.Sprint(e.Pos(), e.End())))
	if named := f.Named(e); named != nil && !named.IsField() && named.Kind() != types.PackageVar {
		v.Local = named
	}
	return v
}

// variables has each one under its [File.key].
type variables map[string]*Variable

func (all variables) get(key string) *Variable {
	all[key] = cmp.Or(all[key], &Variable{})
	return all[key]
}

// noteUse notes what a mention of a slice does to it, other than growing it.
func (f *File) noteUse(e ast.Expr) {
	if !f.IsSlice(e) {
		return
	}
	parent, value := f.Parent(e), f.ValueOf(e)
	if field, ok := parent.(*ast.KeyValueExpr); ok && field.Key == e {
		value = field.Value
	}
	switch {
	case value != nil:
		f.noteValue(e, value)
	case f.Addressed(parent) == e:
		f.variable(e).Managed = true
	case syntax.Is[*ast.ReturnStmt](parent) || f.AssignedTo(e) != nil:
		v := f.variable(e)
		v.Returns = append(v.Returns, f.LineOf(parent.Pos()).Place)
	}
}

func (f *File) noteValue(to, value ast.Expr) {
	v, from := f.variable(to), f.grown(value)
	if f.key(from) != f.key(to) {
		if v.Origins++; f.ConstantCap(value) > 0 {
			v.Caps = append(v.Caps, f.ConstantCap(value))
		}
	} else if cut, ok := f.Parent(from).(*ast.SliceExpr); ok {
		v.Managed, v.Slides = true, v.Slides || cut.Low != nil && !f.IsZero(cut.Low)
	}
}

// ConstantCap returns the capacity of a literal or a make, or -1 if that is no constant.
func (f *File) ConstantCap(e ast.Expr) int64 {
	if literal, ok := e.(*ast.CompositeLit); ok {
		return int64(len(literal.Elts))
	}
	if f.Calls(e, "make") {
		args := e.(*ast.CallExpr).Args
		if n, ok := f.Constant(args[len(args)-1]); ok {
			return n
		}
	}
	return -1
}

// constantLen returns the length of a constant string, or -1.
func (f *File) constantLen(e ast.Expr) int64 {
	if v := f.Info.Types[e].Value; v != nil && v.Kind() == constant.String {
		return int64(len(constant.StringVal(v)))
	}
	return -1
}
