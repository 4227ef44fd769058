package live

import (
	"reflect"
	"slices"
	"strings"
)

// This file is about what a [Finder] does not enter.

// Where headers may be that were not read.
const (
	InMap     = "map"
	InClosure = "closure"
	InChannel = "channel"
	InLibrary = "library" // the insides of a sync.Map, a context, a file and the like
	Untyped   = "unsafe"  // behind an unsafe.Pointer
	TooDeep   = "depth"
	TooMany   = "count"
)

// IsLibraryDetail keeps the walk out of the unexported insides of files, times
// and the like, which only their own package may read safely.
func IsLibraryDetail(pkgPath string) bool {
	first, _, _ := strings.Cut(pkgPath, "/")
	return slices.Contains([]string{"context", "crypto", "database", "internal", "io", "log", "net", "os", "reflect",
		"regexp", "runtime", "sync", "testing", "time"}, first)
}

// IsSelfPointer reports whether a field is the one in which a strings.Builder keeps its own address.
// That is hidden from escape analysis, so in a copy it points at a frame that may be gone.
func IsSelfPointer(field reflect.StructField) bool {
	return field.PkgPath == "strings" && field.Name == "addr"
}

// mayDangle reports whether a pointer leads into a stack, other than from one of the caller's frames to another.
func (r *Reader) mayDangle(pointer reflect.Value) bool {
	to := refTo(pointer.UnsafePointer())
	if to.Span == 0 || to.Start != nil {
		return false
	}
	stack := r.Stack()
	heldElsewhere := pointer.CanAddr() && refTo(pointer.Addr().UnsafePointer()).Span != stack.Span
	return heldElsewhere || to.Span != stack.Span || to.Addr < stack.Addr
}

// isContainer reports whether a library may hold the slices of its user.
func isContainer(pkgPath string) bool { return pkgPath != "time" }

// holds reports whether a value of a type can lead to a header that the finder takes or notes.
func (f *Finder) holds(t reflect.Type) bool {
	if !f.Thorough {
		return f.leadsTo(t)
	}
	holds, known := f.holding[t]
	if !known {
		if f.holding == nil {
			f.holding = map[reflect.Type]bool{}
		}
		f.holding[t] = true // a type that leads back to itself has a pointer to follow
		holds = f.leadsTo(t)
		f.holding[t] = holds
	}
	return holds
}

func (f *Finder) leadsTo(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer:
		if f.Thorough {
			return t.Elem().Kind() == reflect.Array || f.holds(t.Elem())
		}
		return f.IsElement != nil ||
			f.Pointers && new(Finder).holds(t.Elem()) // only one, so that a linked list is not walked
	case reflect.Array:
		return f.holds(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			field := t.Field(i)
			if (!IsLibraryDetail(field.PkgPath) || f.Thorough && isContainer(field.PkgPath)) && f.holds(field.Type) {
				return true
			}
		}
	case reflect.Interface, reflect.Map, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return f.Thorough
	}
	return t.Kind() == reflect.Slice || f.Strings && t.Kind() == reflect.String
}

// omit notes n values of a type that are not read.
func (f *Finder) omit(where string, t reflect.Type, n int) {
	if f.holds(t) && (n > 0 || !f.Thorough) {
		f.Note(where)
	}
	if new(Finder).holds(t) {
		f.Omitted += n
	}
}

// passOver notes a function, a channel or an unsafe.Pointer if it may hide a header.
func (f *Finder) passOver(v reflect.Value) {
	switch {
	case !f.Thorough || v.IsNil():
	case v.Kind() == reflect.UnsafePointer:
		f.Note(Untyped)
	case v.Kind() == reflect.Func:
		f.Note(InClosure)
	case v.Len() > 0 && f.holds(v.Type().Elem()):
		f.Note(InChannel)
	}
}

// Note records a place where headers may be that were not read.
func (f *Finder) Note(where string) {
	if f.Partial = true; !slices.Contains(f.Unread, where) {
		f.Unread = append(f.Unread, where)
	}
}
