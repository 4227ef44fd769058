// Package layout lays a Go type out for any target: its size, alignment, fields,
// padding and pointer words.
package layout

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/slicelab/slicelab/sim"
)

// Type is a type as it lies in the memory of a target.
type Type struct {
	Source sim.Source `json:"source"`
	Target sim.Target `json:"target"`
	sim.Elem
	Align int64 `json:"align"`
	// Fields cover the type from its first byte to its last. Nested structs are
	// flattened; an array is one field.
	Fields []Field `json:"fields"`
}

// Field is a run of bytes within a [Type].
type Field struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Offset  int64  `json:"offset"`
	Size    int64  `json:"size"`
	Padding bool   `json:"padding,omitempty"`
	// PointerWords counts the words of the field that hold pointers. Except in
	// an array, they come first.
	PointerWords int64 `json:"pointerWords"`
	Array        bool  `json:"array,omitempty"`
}

// For lays T out for the target. On another architecture than the running one
// the result is marked Inferred, since T may be declared differently there.
func For[T any](t sim.Target) (Type, error) {
	laid, err := ShapeOf(reflect.TypeFor[T]()).On(t)
	laid.Inferred = err == nil && laid.Target.Arch != sim.Host().Arch
	return laid, err
}

// On lays the shape out for the target. It fails if the type is too large.
func (s Shape) On(t sim.Target) (Type, error) {
	t, err := t.Canonical()
	if err != nil {
		return Type{}, err
	}
	b := s.box(t)
	if b.size > largest(t) {
		return Type{}, fmt.Errorf("type %s is too large for %s", s.Name, t.Arch)
	}
	return Type{
		Source: sim.Simulated, Target: t, Align: b.align, Fields: withPadding(b),
		Elem: sim.Elem{Name: s.Name, Size: b.size, Pointers: b.pointerWords() > 0},
	}, nil
}

func largest(t sim.Target) int64 { return min(t.MaxAlloc(), t.MaxInt()) }

// box is a laid-out shape. A size past the largest is kept just past it, so
// that sums and products of sizes cannot overflow.
type box struct {
	size, align int64
	fields      []Field
}

func (b box) pointerWords() (n int64) {
	for _, f := range b.fields {
		n += f.PointerWords
	}
	return n
}

func (s Shape) box(t sim.Target) box {
	word := t.WordSize()
	leaf := func(size, align, pointers int64) box {
		return box{size, align, []Field{{Type: s.Name, Size: size, PointerWords: pointers, Array: s.Kind == Array}}}
	}
	switch s.Kind {
	case Word:
		return leaf(word, word, 0)
	case Pointer:
		return leaf(word, word, 1)
	case String:
		return leaf(2*word, word, 1)
	case Slice:
		return leaf(3*word, word, 1)
	case Interface:
		return leaf(2*word, word, 2)
	case Array:
		elem := s.Members[0].Shape.box(t)
		if s.Len > t.MaxInt() || elem.size > 0 && s.Len > largest(t)/elem.size {
			return leaf(largest(t)+1, elem.align, 0)
		}
		return leaf(s.Len*elem.size, elem.align, s.Len*elem.pointerWords())
	case Struct:
		return s.structBox(t)
	}
	return leaf(s.Size, min(s.Align, word), 0)
}

func (s Shape) structBox(t sim.Target) box {
	b := box{align: max(s.Align, 1)}
	endsEmpty := false
	for _, m := range s.Members {
		member := m.Shape.box(t)
		offset := roundUp(b.size, member.align)
		for _, f := range member.fields {
			if f.Name != "" {
				f.Name = "." + f.Name
			}
			f.Name, f.Offset = m.Name+f.Name, offset+f.Offset
			b.fields = append(b.fields, f)
		}
		b.size, b.align = min(offset+member.size, largest(t)+1), max(b.align, member.align)
		endsEmpty = member.size == 0
	}
	if endsEmpty && b.size > 0 {
		b.size++ // a pointer to the last field must not point at the next object
	}
	b.size = roundUp(b.size, b.align)
	return b
}

func roundUp(n, unit int64) int64 { return (n + unit - 1) / unit * unit }

func withPadding(b box) []Field {
	fields, end := []Field{}, int64(0)
	for _, f := range append(slices.Clip(b.fields), Field{Offset: b.size}) {
		if f.Offset > end {
			fields = append(fields, Field{Offset: end, Size: f.Offset - end, Padding: true})
		}
		if f.Size > 0 {
			fields = append(fields, f)
		}
		end = f.Offset + f.Size
	}
	return fields
}
