package live

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
)

const (
	// RowsShown is the most rows of a slice of slices that a picture holds: half from each end.
	RowsShown  = 16
	maxNesting = 6
)

// View is a header as it was found. It keeps nothing alive.
type View struct {
	Name     string
	Type     reflect.Type
	Addr     uintptr
	Len, Cap int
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

// Elem returns the type of an element, which for a string is byte.
func (v View) Elem() reflect.Type {
	if v.Type.Kind() == reflect.String {
		return reflect.TypeFor[byte]()
	}
	return v.Type.Elem()
}

// At returns the address of element i.
func (v View) At(i int) uintptr { return v.Addr + uintptr(i)*v.Elem().Size() }

// End returns the address just past the capacity.
func (v View) End() uintptr { return v.At(v.Cap) }

// Header returns the view as plain data, in no array.
func (v View) Header() Header {
	return Header{Name: v.Name, Type: v.Type.String(), Kind: v.Type.Kind().String(), Data: Address(v.Addr),
		Len: int64(v.Len), Cap: int64(v.Cap), ElemSize: int64(v.Elem().Size())}
}

// Finder collects the headers within a variable: itself, its fields and its rows.
type Finder struct {
	Reader *Reader
	// Maps allows walking small maps. That puts a pointer to the map on the
	// heap, so it is only for a stack that never moves.
	Maps bool
	// Pointers allows following the pointers that are elements of something else.
	Pointers bool
	// Strings adds the strings that are elements of something else, which are
	// otherwise left out because they show as its values.
	Strings bool
	Rows    int // the most that are taken from one slice, array or map
	Views   []View
	Omitted int  // slices
	Partial bool // whether any slice or string was passed over
}

// Find adds the headers within a copy of a variable.
func (f *Finder) Find(name string, v reflect.Value) {
	f.walk(name, v, path{limit: len(f.Views) + 3*f.Rows})
}

// FindInPlace adds the headers within a variable itself, and its arrays.
func (f *Finder) FindInPlace(name string, v reflect.Value) {
	f.walk(name, v, path{limit: len(f.Views) + 3*f.Rows, inPlace: true})
}

type path struct {
	limit, depth int
	inElement    bool
	// inPlace is set behind a pointer. Before one, the walk is in a copy of the
	// variable, whose arrays no slice looks into.
	inPlace bool
}

func (f *Finder) walk(name string, v reflect.Value, p path) {
	if p.depth++; p.depth > maxNesting || !v.IsValid() {
		return
	}
	if len(f.Views) >= p.limit {
		f.omit(v.Type(), 1)
		return
	}
	switch v.Kind() {
	case reflect.String:
		if !p.inElement || f.Strings {
			f.Views = append(f.Views, f.Reader.ViewOf(name, v))
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice || p.inPlace && !p.inElement {
			f.Views = append(f.Views, f.Reader.ViewOf(name, v))
		}
		f.walkRows(name, v, p)
	case reflect.Pointer:
		if elem := v.Type().Elem().Kind(); elem == reflect.Slice || elem == reflect.String {
			name = "*" + name
		}
		if !p.inElement || f.holds(v.Type()) {
			p.inPlace = true
			f.walk(name, v.Elem(), p)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); !isLibraryDetail(field.PkgPath) {
				f.walk(name+"."+field.Name, v.Field(i), p)
			}
		}
	case reflect.Map:
		if !f.Maps || v.Len() > f.Rows {
			f.omit(v.Type().Elem(), v.Len())
		} else if f.holds(v.Type().Elem()) {
			f.walkMap(name, v, p)
		}
	}
}

// isLibraryDetail keeps the walk out of the unexported insides of files, times
// and the like, which only their own package may read safely.
func isLibraryDetail(pkgPath string) bool {
	first, _, _ := strings.Cut(pkgPath, "/")
	return slices.Contains([]string{"context", "crypto", "internal", "log", "net", "os", "reflect", "regexp", "runtime", "sync", "testing", "time"}, first)
}

func (f *Finder) holds(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer: // only one, and only to slices, so that a linked list is not walked
		return f.Pointers && new(Finder).holds(t.Elem())
	case reflect.Array:
		return f.holds(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if field := t.Field(i); !isLibraryDetail(field.PkgPath) && f.holds(field.Type) {
				return true
			}
		}
	}
	return t.Kind() == reflect.Slice || f.Strings && t.Kind() == reflect.String
}

func (f *Finder) walkRows(name string, v reflect.Value, p path) {
	if p.inElement = true; !f.holds(v.Type().Elem()) {
		return
	}
	if strings.HasPrefix(name, "*") {
		name = "(" + name + ")"
	}
	for i, n := 0, v.Len(); i < n; i++ {
		if i == f.Rows/2 && n > f.Rows {
			f.omit(v.Type().Elem(), n-f.Rows)
			i = n - f.Rows/2
		}
		f.walk(name+"["+strconv.Itoa(i)+"]", v.Index(i), p)
	}
}

func (f *Finder) walkMap(name string, v reflect.Value, p path) {
	first := len(f.Views)
	p.inElement = true
	for entries := v.MapRange(); entries.Next(); {
		f.walk(name+"["+Format(entries.Key())+"]", entries.Value(), p)
	}
	slices.SortStableFunc(f.Views[first:], func(a, b View) int { return strings.Compare(a.Name, b.Name) })
}

func (f *Finder) omit(t reflect.Type, n int) {
	f.Partial = f.Partial || f.holds(t)
	if new(Finder).holds(t) {
		f.Omitted += n
	}
}
