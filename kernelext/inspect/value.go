package inspect

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/live"
)

// Value is a named slice, string or pointer. It holds a real pointer, so it
// stays right if the stack moves. Keep it in a local variable or an argument:
// stored anywhere else, it makes the slice escape.
type Value struct {
	name  string
	typ   reflect.Type
	words live.Words
	bare  live.View
}

// Named labels a slice, a string, a pointer to an array or to a struct that
// holds slices, or a reflect.SliceHeader or reflect.StringHeader or a pointer to
// one. The header is copied now; the elements are read later.
func Named[T any](name string, v T) Value {
	named := Value{name: name, typ: reflect.TypeFor[T](), words: live.WordsOf(v)}
	if live.BareKind(reflect.TypeFor[T]()) != "" {
		named.bare = live.BareView(strings.Clone(name), reflect.ValueOf(live.Hide(&v)).Elem())
	}
	return named
}

// label is what a value is called in a picture, and in an error. Where its name
// is not known, an error must not make one up.
type label struct {
	name, subject string
	addressOf     bool // the value is &name
}

func named(name string) label {
	name = strings.Clone(name) // it may be on the stack too
	return label{name: name, subject: strconv.Quote(name)}
}

func labelOf(names []string, i, count int) label {
	switch {
	case i < len(names) && names[i] != "":
		l := named(names[i])
		l.name, l.addressOf = strings.CutPrefix(l.name, "&")
		return l
	case count == 1:
		return label{name: "arg1", subject: "the value"}
	}
	return label{name: fmt.Sprint("arg", i+1), subject: fmt.Sprint("value ", i+1)}
}

// find adds the headers within what a hidden pointer points at.
func find(into *live.Finder, as label, pointer any) error {
	switch p := pointer.(type) {
	case *Value:
		return p.find(into)
	case *any:
		if v, ok := (*p).(Value); ok {
			return live.Hide(&v).find(into)
		}
	}
	v := reflect.ValueOf(pointer).Elem()
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	return findIn(into, as, v)
}

func (v *Value) find(into *live.Finder) error {
	switch {
	case v.typ == nil:
		return errors.New("a Value must come from Named")
	case v.bare.Type != nil:
		into.Views = append(into.Views, v.bare)
		return nil
	case isReference(v.typ):
		return findIn(into, named(v.name), v.words.As(v.typ))
	}
	return refusal(named(v.name), v.typ)
}

// isReference reports whether a type fits in [live.Words]. A map is never read, so it needs none of them.
func isReference(t reflect.Type) bool {
	return slices.Contains([]reflect.Kind{reflect.Slice, reflect.String, reflect.Pointer, reflect.Map}, t.Kind())
}

// findIn refuses a value that leads neither to a header nor to a place where some may be, such as a map.
func findIn(into *live.Finder, as label, v reflect.Value) error {
	if !v.IsValid() {
		return fmt.Errorf("%s is nil, and has no type", as.subject)
	}
	before, target := len(into.Views), reflect.Indirect(v)
	into.Partial = false
	switch {
	case !target.IsValid():
	case target.Kind() == reflect.Map && into.Thorough:
		into.Note(live.InMap)
	case live.BareKind(target.Type()) != "":
		into.Views = append(into.Views, live.BareView(as.name, target))
	case as.addressOf && v.Kind() == reflect.Pointer:
		into.FindInPlace(as.name, target)
	case isReference(v.Type()):
		into.Find(as.name, v)
	}
	if isUnread := into.Partial && into.Thorough; len(into.Views) == before && !isUnread {
		return refusal(as, v.Type())
	}
	return nil
}

func refusal(as label, t reflect.Type) error {
	if t.Kind() == reflect.Array || t.Kind() == reflect.Struct {
		return fmt.Errorf("%s is a copy of a %v: pass a pointer to it", as.subject, t)
	}
	return fmt.Errorf("%s has type %v: it is not a slice or a string, and points at none", as.subject, t)
}
