package browser

import (
	"context"
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/form"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
	"github.com/slicelab/slicelab/sim/typeexpr/portable"
)

// types lays out types with no go command. Beside the common ones, it knows those
// that the saved output was drawn with.
type types struct {
	form.State
	saved view.Element
}

// typeError is one that the field of the type is at fault for.
type typeError struct{ error }

func (k types) parse(ctx context.Context, expr string, t sim.Target) (layout.Type, error) {
	if laid, known := k.Types[form.TypeKey(expr, t)]; known {
		return layout.Type{
			Source: sim.Simulated,
			Target: t,
			Elem:   laid.Elem,
			Align:  laid.Align,
			Fields: laid.Fields,
		}, nil
	}
	laid, err := portable.Parse(ctx, expr, t)
	if err == nil {
		return laid, nil
	}
	shapes := map[string]layout.Shape{}
	if k.saved.From == view.FromShape {
		addShapes(shapes, k.saved.Shape)
	} else if laid := k.Types[form.TypeKey(k.saved.Expr, t)]; laid.Align > 0 {
		shapes[k.saved.Expr] = shapeOf(laid, t)
	}
	if laid, err = portable.ParseAmong(shapes, expr, t); err != nil {
		if strings.Contains(err.Error(), "undefined: ") {
			err = fmt.Errorf("%w; a browser knows only the notebook's types that this output was drawn with", err)
		}
		return laid, typeError{err}
	}
	laid.Inferred = k.saved.From == view.FromShape && t.Arch != k.Host.Arch
	return laid, nil
}

// addShapes adds a type and those of its parts, by name.
func addShapes(shapes map[string]layout.Shape, s layout.Shape) {
	shapes[form.AsInACell(s.Name)] = s
	for _, m := range s.Members {
		addShapes(shapes, m.Shape)
	}
}

// shapeOf returns a shape that lies on the target as the type does.
func shapeOf(laid form.Laid, t sim.Target) layout.Shape {
	whole := layout.Shape{Kind: layout.Struct, Align: laid.Align}
	for _, f := range laid.Fields {
		pointers := layout.Shape{
			Name:    f.Type,
			Kind:    layout.Array,
			Len:     f.PointerWords,
			Members: []layout.Member{{Shape: layout.Shape{Kind: layout.Pointer}}},
		}
		rest := layout.Shape{Name: f.Type, Size: f.Size - f.PointerWords*t.WordSize(), Align: 1}
		if f.PointerWords > 0 {
			whole.Members = append(whole.Members, layout.Member{Name: f.Name, Shape: pointers})
		}
		if rest.Size > 0 {
			whole.Members = append(whole.Members, layout.Member{Name: f.Name, Shape: rest})
		}
	}
	return whole
}
