package live

import "reflect"

// View is a header as it was found. It keeps nothing alive.
type View struct {
	Name     string
	Type     reflect.Type
	Addr     uintptr
	Len, Cap int
	// A thorough [Finder] says whether it is within an element of another, and
	// whether that element is far from both ends.
	Element, Middle bool
	First           bool // of the views of one value
}

// ViewOf reads a slice, a string or an addressable array.
func (r *Reader) ViewOf(name string, v reflect.Value) View {
	view := View{Name: name, Type: v.Type(), Len: v.Len(), Cap: v.Len()}
	switch v.Kind() {
	case reflect.Array:
		v = v.Addr()
	case reflect.Slice:
		view.Cap = v.Cap()
	}
	view.Addr = r.address(v.UnsafePointer())
	return view
}

// Elem returns the type of an element, which for a string is byte. That of a
// bare header has no size, so that nothing is ever read through one.
func (v View) Elem() reflect.Type {
	switch v.Type.Kind() {
	case reflect.String:
		return reflect.TypeFor[byte]()
	case reflect.Struct:
		return reflect.TypeFor[struct{}]()
	}
	return v.Type.Elem()
}

// At returns the address of element i.
func (v View) At(i int) uintptr { return v.Addr + uintptr(i)*v.Elem().Size() }

// End returns the address just past the capacity.
func (v View) End() uintptr { return v.At(v.Cap) }

// Header returns the view as plain data, in no array.
func (v View) Header() Header {
	kind := BareKind(v.Type)
	if kind == "" {
		kind = v.Type.Kind().String()
	}
	return Header{Name: v.Name, Type: v.Type.String(), Kind: kind, Data: Address(v.Addr),
		Len: int64(v.Len), Cap: int64(v.Cap), ElemSize: int64(v.Elem().Size())}
}

// Bare is the fields of a reflect.SliceHeader or, with Cap equal to Len, of a
// reflect.StringHeader. Its Data is only a number.
type Bare struct {
	Data     uintptr
	Len, Cap int
}

type bareString struct {
	Data uintptr
	Len  int
}

// BareKind returns [SliceHeader] or [StringHeader] for a struct with just the
// fields of one, and otherwise "".
func BareKind(t reflect.Type) string {
	switch {
	case t.Kind() != reflect.Struct:
	case t.ConvertibleTo(reflect.TypeFor[Bare]()):
		return SliceHeader
	case t.ConvertibleTo(reflect.TypeFor[bareString]()):
		return StringHeader
	}
	return ""
}

// BareView reads a struct that has a [BareKind].
func BareView(name string, v reflect.Value) View {
	length, capacity := v.Field(1).Int(), v.Field(v.NumField()-1).Int()
	return View{Name: name, Type: v.Type(), Addr: uintptr(v.Field(0).Uint()), Len: int(length), Cap: int(capacity)}
}
