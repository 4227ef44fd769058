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
	// MaxDepth is how many rows, fields and pointers deep a thorough [Finder] goes.
	MaxDepth = 12
	// MaxHeaders is the most that a thorough [Finder] takes before it keeps to its Rows.
	MaxHeaders = 1 << 20
)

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
	// IsElement, if set, picks the pointers that are taken as views of one element, and not followed.
	IsElement func(View) bool
	// Once enters a struct, or the rows of a slice, by one name only, which ends cycles.
	Once bool
	// Thorough takes all the rows, follows all pointers and interfaces, and notes what it passes over.
	Thorough bool
	Rows     int // the most that are taken from one slice, array or map
	Views    []View
	Omitted  int      // slices
	Partial  bool     // whether any slice or string was passed over
	Unread   []string // where, each once

	holding map[reflect.Type]bool
	entered map[place]int // at what depth
	spent   int           // of MaxHeaders
	middle  int           // views that are beyond Rows
}

// Find adds the headers within a copy of a variable.
func (f *Finder) Find(name string, v reflect.Value) {
	f.start(name, v, false)
}

// FindInPlace adds the headers within a variable itself, and its arrays.
func (f *Finder) FindInPlace(name string, v reflect.Value) {
	f.start(name, v, true)
}

func (f *Finder) start(name string, v reflect.Value, inPlace bool) {
	f.entered = nil
	f.walk(name, v, path{limit: len(f.Views) - f.middle + 3*f.Rows, inPlace: inPlace})
}

type path struct {
	limit, depth int
	inElement    bool
	inMiddle     bool
	pointedAt    bool // the value is the target of a pointer
	// inPlace is set behind a pointer. Before one, the walk is in a copy of the
	// variable, whose arrays no slice looks into.
	inPlace bool
}

func (f *Finder) walk(name string, v reflect.Value, p path) {
	if f.Thorough && v.Kind() == reflect.Interface {
		v, p.inPlace = v.Elem(), false
	}
	switch p.depth++; {
	case p.depth > maxNesting && !f.Thorough || !v.IsValid():
		return
	case p.depth > MaxDepth:
		if v.Kind() != reflect.Pointer || !v.IsNil() {
			f.omit(TooDeep, v.Type(), 1)
		}
		return
	case len(f.Views)-f.middle >= p.limit && !f.takesAll():
		f.omit(TooMany, v.Type(), 1)
		return
	}
	switch v.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		f.passOver(v)
	case reflect.String:
		if !p.inElement || f.Strings {
			f.add(name, v, p)
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice || p.inPlace && !p.inElement {
			f.add(name, v, p)
		}
		f.walkRows(name, v, p)
	case reflect.Pointer:
		if f.IsElement != nil && f.addElement(name, v) {
			return
		}
		if elem := v.Type().Elem().Kind(); elem == reflect.Slice || elem == reflect.String {
			name = "*" + name
		}
		if isWanted := !p.inElement || f.holds(v.Type()); isWanted && (f.Reader == nil || !f.Reader.mayDangle(v)) {
			p.inPlace, p.pointedAt = true, true
			if f.Thorough && p.inElement && v.Elem().Kind() == reflect.Array {
				f.add(name, v.Elem(), p)
			}
			f.walk(name, v.Elem(), p)
		}
	case reflect.Struct:
		f.walkFields(name, v, p)
	case reflect.Map:
		if !f.Maps || v.Len() > f.Rows {
			f.omit(InMap, v.Type().Elem(), v.Len())
			if v.Len() > 0 && f.Thorough && f.holds(v.Type().Key()) {
				f.Note(InMap)
			}
		} else if f.holds(v.Type().Elem()) {
			f.walkMap(name, v, p)
		}
	}
}

func (f *Finder) takesAll() bool { return f.Thorough && f.spent < MaxHeaders }

func (f *Finder) add(name string, v reflect.Value, p path) {
	view := f.Reader.ViewOf(name, v)
	view.Element, view.Middle = f.Thorough && p.inElement, p.inMiddle
	f.Views = append(f.Views, view)
	if f.spent++; p.inMiddle {
		f.middle++
	}
}

func (f *Finder) addElement(name string, pointer reflect.Value) bool {
	view := View{Name: name, Type: pointer.Type(), Addr: pointer.Pointer(), Len: 1, Cap: 1}
	isElement := f.IsElement(view)
	if isElement {
		f.Views = append(f.Views, view)
	}
	return isElement
}

// place is a struct, or the elements of a slice.
type place struct {
	typ  reflect.Type
	addr uintptr
	len  int
}

// enters reports whether a place is new, or can now be walked to a greater depth.
func (f *Finder) enters(at place, p path) bool {
	if depth, seen := f.entered[at]; seen && depth <= p.depth {
		return false
	}
	if f.entered == nil {
		f.entered = map[place]int{}
	}
	f.entered[at] = p.depth
	return true
}

func (f *Finder) walkFields(name string, v reflect.Value, p path) {
	mayLeadBack := !p.inElement || f.Pointers || p.pointedAt
	if f.Once && mayLeadBack && v.CanAddr() && !f.enters(place{typ: v.Type(), addr: v.UnsafeAddr()}, p) {
		return
	}
	p.pointedAt = false
	for i := range v.NumField() {
		if v.Field(i).Kind() < reflect.Array { // a number or a bool
			continue
		}
		switch field := v.Type().Field(i); {
		case IsSelfPointer(field):
		case !IsLibraryDetail(field.PkgPath):
			f.walk(name+"."+field.Name, v.Field(i), p)
		case f.Thorough && isContainer(field.PkgPath) && !v.Field(i).IsZero():
			f.Note(InLibrary)
		}
	}
}

func (f *Finder) walkRows(name string, v reflect.Value, p path) {
	if p.inElement, p.pointedAt = true, false; !f.holds(v.Type().Elem()) {
		return
	}
	if f.Once && v.Kind() == reflect.Slice &&
		!f.enters(place{v.Type(), f.Reader.address(v.UnsafePointer()), v.Len()}, p) {
		return
	}
	n, row := v.Len(), p
	if f.takesAll() && !p.inMiddle {
		f.Views = slices.Grow(f.Views, min(n, MaxHeaders))
	}
	for i := 0; i < n; i++ {
		middle := n > f.Rows && i >= f.Rows/2 && i < n-f.Rows/2
		if middle && !f.takesAll() {
			f.omit(TooMany, v.Type().Elem(), n-f.Rows/2-i)
			i, middle = n-f.Rows/2, false
		}
		row.inMiddle = p.inMiddle || middle
		least := f.spent + 1 // even a row that holds nothing takes time
		f.walk(ElementName(name, i), v.Index(i), row)
		f.spent = max(f.spent, least)
	}
}

// ElementName returns the expression for an element of what has that name.
func ElementName(name string, i int) string {
	if strings.HasPrefix(name, "*") {
		name = "(" + name + ")"
	}
	return name + "[" + strconv.Itoa(i) + "]"
}

func (f *Finder) walkMap(name string, v reflect.Value, p path) {
	first := len(f.Views)
	p.inElement = true
	for entries := v.MapRange(); entries.Next(); {
		f.walk(name+"["+Format(entries.Key())+"]", entries.Value(), p)
	}
	slices.SortStableFunc(f.Views[first:], func(a, b View) int { return strings.Compare(a.Name, b.Name) })
}
