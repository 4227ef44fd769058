//go:build go1.21

package caller

import (
	"reflect"
	"slices"
	"strconv"
)

// root is a value from which slices may be reached.
type root struct {
	name  string
	value reflect.Value
}

func rootOf(name string, v any) root { return root{name, reflect.ValueOf(v)} }

// walk finds the slices in values, at a bounded cost. It finds each header once.
type walk struct {
	only     []reflect.Kind // if set, it looks only inside values of these kinds
	exported bool           // it sees only what another package can
	steps    int
	visited  map[uintptr]bool
	found    []span
}

const (
	maxDepth    = 7
	maxSteps    = 2000
	maxElements = 64
)

var (
	// fieldsOnly follows what stays in its place, and is safe to read beside other goroutines.
	fieldsOnly = []reflect.Kind{reflect.Struct, reflect.Pointer}
	slicesOnly = []reflect.Kind{reflect.Slice, reflect.Interface}
)

// spans returns the slices that the walk finds from some roots.
func (w walk) spans(roots []root) []span {
	w.visited = map[uintptr]bool{}
	first := w.steps
	for _, r := range roots {
		w.steps = first
		w.from(r.name, r.value, 0)
	}
	return w.found
}

func (w *walk) isFirstVisit(address uintptr) bool {
	defer func() { w.visited[address] = true }()
	return !w.visited[address]
}

func (w *walk) from(name string, v reflect.Value, depth int) {
	if s, ok := spanOf(name, v); ok && (!v.CanAddr() || w.isFirstVisit(v.UnsafeAddr())) {
		w.found = append(w.found, s)
	}
	if w.steps++; depth == maxDepth || w.steps > maxSteps || w.only != nil && !slices.Contains(w.only, v.Kind()) {
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		w.from(name, v.Elem(), depth+1)
	case reflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			if field := v.Field(i); mayHoldSlices(field.Type()) && (!w.exported || field.CanInterface()) {
				w.from(name+"."+v.Type().Field(i).Name, field, depth+1)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := max(0, v.Len()-maxElements); i < v.Len() && mayHoldSlices(v.Type().Elem()); i++ {
			w.from(name+"["+strconv.Itoa(i)+"]", v.Index(i), depth+1)
		}
	case reflect.Map:
		wanted := mayHoldSlices(v.Type().Elem()) && w.isFirstVisit(v.Pointer())
		for i, entries := 0, v.MapRange(); wanted && i < maxElements && entries.Next(); i++ {
			w.from(name+"["+format(entries.Key(), 0)+"]", entries.Value(), depth+1)
		}
	}
}

// mayHoldSlices relies on the order of the kinds: those from Array on are no numbers.
func mayHoldSlices(t reflect.Type) bool {
	return t.Kind() >= reflect.Array && t.Kind() != reflect.String
}
