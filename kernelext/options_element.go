package kernelext

import (
	"fmt"
	"reflect"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/rounding"
	"github.com/slicelab/slicelab/sim/layout"
)

func elementOf[T any]() view.Element {
	return view.Element{From: view.FromShape, Shape: layout.ShapeOf(reflect.TypeFor[T]())}
}

// elementOption refuses to replace a type parameter other than any.
func elementOption(name string, e view.Element) Option {
	return Option{name, func(helper string, part any) bool {
		current, ok := part.(*view.Element)
		if !ok {
			return false
		}
		if current.From == view.FromShape && current.Shape.Name != "interface {}" {
			check(fmt.Errorf("%s has two element types, %s and the option %s: write %[1]s[any]",
				helper, current.Shape.Name, name))
		}
		current.From, current.Shape, current.Expr, current.Size = e.From, e.Shape, e.Expr, e.Size
		return true
	}}
}

// Type gives the element as a type expression, such as "time.Time",
// "./orders.Order" or the name of a type that the notebook declares. It is laid out
// exactly for each target. A helper's type parameter must then be any.
func Type(expr string) Option {
	return elementOption("Type", view.Element{From: view.FromExpr, Expr: expr})
}

// Elem gives the element as a type parameter, for [SizeClasses] and [Waste].
func Elem[T any]() Option { return elementOption("Elem", elementOf[T]()) }

// Bytes gives the element by its size alone. A helper's type parameter must then be any.
func Bytes(size int) Option {
	return elementOption("Bytes", view.Element{From: view.FromSize, Size: int64(size)})
}

// Pointers says that the elements of [Bytes] or [Waste], or the bytes of [RoundUp], hold pointers.
func Pointers() Option {
	return Option{"Pointers", func(_ string, part any) bool {
		switch part := part.(type) {
		case *view.Element:
			part.Pointers = true
		case *rounding.Request:
			part.Pointers = true
		default:
			return false
		}
		return true
	}}
}
