package footprint

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/slicelab/slicelab/internal/live"
)

const word = unsafe.Sizeof(uintptr(0))

// shape is where a type has references.
type shape struct {
	typ           reflect.Type
	size, padding uintptr
	slots         []slot
}

// slot is one reference within a value, or an array of values that have some.
type slot struct {
	offset uintptr
	step   string // the fields that lead to it
	typ    reflect.Type
	kind   reflect.Kind
	holder reflect.Type // the struct whose field it is
	opaque Opaque
}

type shapes map[reflect.Type]*shape

func (all shapes) of(t reflect.Type) *shape {
	if all[t] == nil {
		s := &shape{typ: t, size: t.Size(), padding: paddingOf(t)}
		all.addSlots(s, slot{typ: t})
		all[t] = s
	}
	return all[t]
}

func (all shapes) addSlots(s *shape, at slot) {
	switch at.kind = at.typ.Kind(); at.kind {
	case reflect.Struct:
		all.addFields(s, at)
		return
	case reflect.Array:
		if at.typ.Len() == 0 || all.of(at.typ.Elem()).slots == nil {
			return
		}
	case reflect.Func:
		at.opaque = cmp.Or(at.opaque, Closure)
	case reflect.Chan:
		at.opaque = cmp.Or(at.opaque, Channel)
	case reflect.UnsafePointer:
		at.opaque = cmp.Or(at.opaque, Unsafe)
	case reflect.Pointer, reflect.Slice, reflect.String, reflect.Map, reflect.Interface:
	default:
		return
	}
	s.slots = append(s.slots, at)
}

func (all shapes) addFields(s *shape, at slot) {
	t := at.typ
	if t.PkgPath() == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer[") && t.Field(0).Type.Kind() == reflect.Array {
		at.typ, at.offset = t.Field(0).Type.Elem(), at.offset+t.Field(t.NumField()-1).Offset // its first field is a [0]*T
		all.addSlots(s, at)
		return
	}
	for i := range t.NumField() {
		field, inner := t.Field(i), at
		inner.offset, inner.typ = at.offset+field.Offset, field.Type
		switch {
		case at.opaque != "":
		case changesByItself(field.PkgPath):
			inner.opaque = Library
		default:
			inner.step, inner.holder = at.step+"."+field.Name, t
		}
		all.addSlots(s, inner)
	}
}

// changesByItself reports whether the caller's lock may not cover an unexported
// field of a package. Such a field is read a word at a time, which no write can tear.
func changesByItself(pkgPath string) bool {
	return live.IsLibraryDetail(pkgPath) && pkgPath != "sync/atomic" && !strings.HasPrefix(pkgPath, "regexp")
}

func paddingOf(t reflect.Type) uintptr {
	switch t.Kind() {
	case reflect.Array:
		return uintptr(t.Len()) * paddingOf(t.Elem())
	case reflect.Struct:
		padding := t.Size()
		for i := range t.NumField() {
			padding -= t.Field(i).Type.Size() - paddingOf(t.Field(i).Type)
		}
		return padding
	}
	return 0
}

// bestOrder returns the order of a struct's fields that needs least padding, and its size then.
func bestOrder(t reflect.Type) (names []string, size uintptr) {
	if t.Kind() != reflect.Struct {
		return nil, t.Size()
	}
	fields := make([]reflect.StructField, t.NumField())
	for i := range fields {
		fields[i] = t.Field(i)
	}
	slices.SortStableFunc(fields, func(a, b reflect.StructField) int { // an empty last field would be padded
		return cmp.Or(cmp.Compare(min(a.Type.Size(), 1), min(b.Type.Size(), 1)), b.Type.FieldAlign()-a.Type.FieldAlign())
	})
	for _, field := range fields {
		names, size = append(names, field.Name), size+field.Type.Size()
	}
	align := uintptr(t.Align())
	return names, (size + align - 1) / align * align
}

// isDirect reports whether an interface holds a value of the type itself, and not a pointer to it.
func isDirect(t reflect.Type) bool {
	if t.Size() != word {
		return false
	}
	zero := reflect.Zero(t).Interface()
	return (*[2]unsafe.Pointer)(unsafe.Pointer(&zero))[1] == nil
}
