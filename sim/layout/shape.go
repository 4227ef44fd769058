package layout

import (
	"reflect"
	"strings"
)

// Kind is a sort of type, told apart only as far as layout differs.
type Kind int

// The kinds.
const (
	Scalar    Kind = iota // a number or bool of fixed size
	Word                  // int, uint and uintptr
	Pointer               // also a map, channel or function
	String                // a pointer and a length
	Slice                 // a pointer, a length and a capacity
	Interface             // two pointers
	Array
	Struct
)

// Shape describes a type with no architecture in mind.
type Shape struct {
	Name string
	Kind Kind
	// A Scalar has a Size and a natural Align. A Struct has an Align where the
	// compiler forces one on every architecture.
	Size, Align int64
	Len         int64    // of an Array
	Members     []Member // the fields of a Struct, or the one element of an Array
}

// Member is a part of a [Shape].
type Member struct {
	Name  string
	Shape Shape
}

// ForcedAlign returns the alignment that the compiler imposes on a named struct,
// or 0. It is what keeps an atomic.Int64 on 8 bytes on 32-bit targets.
func ForcedAlign(pkgPath, name string) int64 {
	if name == "align64" && strings.HasSuffix(pkgPath, "/atomic") {
		return 8
	}
	return 0
}

// ShapeOf describes a type of the running program.
func ShapeOf(t reflect.Type) Shape {
	s := Shape{Name: t.String()}
	switch t.Kind() {
	case reflect.Int, reflect.Uint, reflect.Uintptr:
		s.Kind = Word
	case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func:
		s.Kind = Pointer
	case reflect.String:
		s.Kind = String
	case reflect.Slice:
		s.Kind = Slice
	case reflect.Interface:
		s.Kind = Interface
	case reflect.Array:
		s.Kind, s.Len, s.Members = Array, int64(t.Len()), []Member{{Shape: ShapeOf(t.Elem())}}
	case reflect.Struct:
		s.Kind, s.Align = Struct, ForcedAlign(t.PkgPath(), t.Name())
		for f := range t.Fields() {
			s.Members = append(s.Members, Member{f.Name, ShapeOf(f.Type)})
		}
	case reflect.Complex64, reflect.Complex128:
		s.Size, s.Align = int64(t.Size()), int64(t.Size()/2)
	default:
		s.Size, s.Align = int64(t.Size()), int64(t.Size())
	}
	return s
}
