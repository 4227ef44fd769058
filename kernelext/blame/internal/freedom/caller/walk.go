//go:build go1.21

package caller

import (
	"reflect"
	"strconv"
)

// root is a value from which slices may be reached.
type root struct {
	name  string
	value reflect.Value
}

func rootOf(name string, v any) root { return root{name, reflect.ValueOf(v)} }

// walk finds the slices in values, at a bounded cost.
type walk struct {
	// enters says whether to look inside a value of some kind.
	enters func(reflect.Kind) bool
	// exported is set to see only what another package can.
	exported bool
	found    func(s span, v reflect.Value)
	steps    int
}

const (
	maxDepth    = 7
	maxSteps    = 2000
	maxElements = 64
)

func anyKind(reflect.Kind) bool { return true }

// fieldsOnly follows what stays in its place, and is safe to read beside other goroutines.
func fieldsOnly(k reflect.Kind) bool { return k == reflect.Struct || k == reflect.Pointer }

// spans returns the slices that the walk finds from some roots.
func (w walk) spans(roots ...root) (all []span) {
	w.found = func(s span, _ reflect.Value) { all = append(all, s) }
	for _, r := range roots {
		w.steps = 0
		w.from(r.name, r.value, 0)
	}
	return all
}

func (w *walk) from(name string, v reflect.Value, depth int) {
	if s, ok := spanOf(name, v); ok {
		w.found(s, v)
	}
	if w.steps++; depth == maxDepth || w.steps > maxSteps || !w.enters(v.Kind()) {
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		w.from(name, v.Elem(), depth+1)
	case reflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			if mayHoldSlices(v.Field(i).Kind()) && (!w.exported || v.Field(i).CanInterface()) {
				w.from(name+"."+v.Type().Field(i).Name, v.Field(i), depth+1)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := max(0, v.Len()-maxElements); i < v.Len() && mayHoldSlices(v.Type().Elem().Kind()); i++ {
			w.from(name+"["+strconv.Itoa(i)+"]", v.Index(i), depth+1)
		}
	case reflect.Map:
		for i, entries := 0, v.MapRange(); i < maxElements && mayHoldSlices(v.Type().Elem().Kind()) && entries.Next(); i++ {
			w.from(name+"["+format(entries.Key(), 0)+"]", entries.Value(), depth+1)
		}
	}
}

func mayHoldSlices(k reflect.Kind) bool {
	return k == reflect.Array || k == reflect.Interface || k == reflect.Map || k == reflect.Slice || fieldsOnly(k)
}

// held is a slice that the module held when a call began.
type held struct {
	span
	place reflect.Value // where its header is
	head  snapshot      // of its first cells
	room  snapshot      // of the cell after its last, if it has one
}

// Hold names a value that outlives the call: its receiver, a struct that it is
// given, or a variable of the package.
func (c *Call) Hold(name string, v any) {
	if !Child.isOn(c.door) && !Piece.isOn(c.door) {
		return
	}
	c.roots = append(c.roots, rootOf(name, v))
	w := walk{enters: fieldsOnly, steps: maxSteps - 100, found: func(s span, place reflect.Value) {
		h := held{span: s, place: place, head: snapshotOf(s, min(s.len, 8))}
		if s.len < s.cap {
			h.room = snapshotOf(span{s.cell(s.len).Addr().UnsafePointer(), 0, 1, s.typ, name}, 1)
		}
		c.held = append(c.held, h)
	}}
	safely(func() { w.from(name, reflect.ValueOf(v), 2) })
}
