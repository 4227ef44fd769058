package syntax

import (
	"errors"
	"fmt"
	"go/types"

	"github.com/slicelab/slicelab/sim/layout"
)

// describer turns a type into a shape, and stops at its first error.
type describer struct {
	given   map[types.Type]layout.Shape
	members int
	err     error
}

func (d *describer) shape(t types.Type) (s layout.Shape) {
	if d.members++; d.members > maxMembers {
		d.err = fmt.Errorf("it has more than %d fields", maxMembers)
	}
	if shape, ok := d.given[t]; ok {
		if shape.Name == "" {
			d.err = fmt.Errorf("undefined: %s", t.(*types.Named).Obj().Name())
		}
		return shape
	}
	if t.Underlying() == types.Typ[types.Invalid] {
		d.err = errors.New("its declaration has an error")
	}
	if d.err != nil {
		return s
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		s = basicShape(u)
	case *types.Slice:
		s.Kind = layout.Slice
	case *types.Interface:
		s.Kind = layout.Interface
	case *types.Array:
		s.Kind, s.Len, s.Members = layout.Array, u.Len(), []layout.Member{{Shape: d.shape(u.Elem())}}
	case *types.Struct:
		s.Kind = layout.Struct
		if named, ok := types.Unalias(t).(*types.Named); ok {
			s.Align = layout.ForcedAlign(named.Obj().Pkg().Path(), named.Obj().Name())
		}
		for f := range u.Fields() {
			s.Members = append(s.Members, layout.Member{Name: f.Name(), Shape: d.shape(f.Type())})
		}
		return s // only its fields are named in a layout
	default:
		s.Kind = layout.Pointer
	}
	if d.err == nil {
		s.Name = types.TypeString(t, (*types.Package).Name)
	}
	return s
}

func basicShape(b *types.Basic) layout.Shape {
	switch b.Kind() {
	case types.Int, types.Uint, types.Uintptr:
		return layout.Shape{Kind: layout.Word}
	case types.UnsafePointer:
		return layout.Shape{Kind: layout.Pointer}
	case types.String:
		return layout.Shape{Kind: layout.String}
	}
	natural := types.SizesFor("gc", "amd64")
	return layout.Shape{Size: natural.Sizeof(b), Align: natural.Alignof(b)}
}
