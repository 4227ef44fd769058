package portable

import (
	"go/ast"

	"github.com/slicelab/slicelab/sim/layout"
)

func scalar(size int64) layout.Shape { return layout.Shape{Size: size, Align: size} }

var predeclared = map[string]layout.Shape{
	"bool": scalar(1), "byte": scalar(1), "int8": scalar(1), "uint8": scalar(1), "int16": scalar(2), "uint16": scalar(2),
	"rune": scalar(4), "int32": scalar(4), "uint32": scalar(4), "float32": scalar(4),
	"int64": scalar(8), "uint64": scalar(8), "float64": scalar(8),
	"complex64": {Size: 8, Align: 4}, "complex128": {Size: 16, Align: 8},
	"int": {Kind: layout.Word}, "uint": {Kind: layout.Word}, "uintptr": {Kind: layout.Word},
	"string": {Kind: layout.String}, "any": {Kind: layout.Interface}, "error": {Kind: layout.Interface},
}

// named evaluates the name of a type, with its type argument if it has one.
func (e evaluator) named(n ast.Expr, argument *typ) typ {
	switch n := n.(type) {
	case *ast.SelectorExpr:
		if id, ok := n.X.(*ast.Ident); ok {
			return e.standard(e.Qualifier(id), n.Sel, argument)
		}
	case *ast.Ident:
		shape, known := predeclared[n.Name]
		switch {
		case known && argument == nil:
			return typ{Shape: shape}
		case known || n.Name == "comparable":
		case e.outline == "":
			return e.fail("undefined: %s", n.Name)
		case n.Name == "T":
			return e.argument
		default:
			return e.standard(e.outline, n, argument)
		}
	}
	return e.unsure(n)
}

func (e evaluator) standard(qualifier string, name *ast.Ident, argument *typ) typ {
	full := qualifier + "." + name.Name
	d, known := declarations()[full]
	switch {
	case !known || e.outline == "" && !name.IsExported():
		return e.fail("%s is not among the common standard types known here: write out its fields, or use the slicelab command", full)
	case d.spec.TypeParams == nil && argument != nil:
		return e.fail("%s is not a generic type", full)
	case d.spec.TypeParams != nil && argument == nil:
		return e.fail("%s needs a type argument", full)
	}
	inner := evaluator{target: e.target, fault: e.fault, outline: d.path}
	inner.Text = d.text
	if argument != nil {
		if inner.argument = *argument; argument.incomparable && inner.source(d.spec.TypeParams.List[0].Type) == "comparable" {
			return e.fail("%s does not satisfy comparable", argument.Name)
		}
	}
	t := inner.typeOf(d.spec.Type)
	t.Align = max(t.Align, layout.ForcedAlign(d.path, name.Name))
	return t
}
