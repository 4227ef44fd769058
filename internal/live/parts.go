package live

import (
	"reflect"
	"slices"
)

// This file is for an array whose views have elements of different sizes, such
// as a [][2]int and one of its rows. A cell is then a part of an element.

// What a [Cell] holds if no value starts in it.
const (
	Continued = "«"
	Padding   = "·"
	Unseen    = "?" // it lies between headers, and is not read
)

// cellType names the type of every cell, or is empty if they have no one type.
func (g Region) cellType(size uintptr) (name string) {
	for _, v := range slices.Backward(g.Views) {
		t := v.Elem()
		for t.Size() > size && t.Kind() == reflect.Array {
			t = t.Elem()
		}
		if t.Size() != size {
			return ""
		}
		name = t.String()
	}
	return name
}

// formatBytes writes the values that start within bytes from:to of v.
func (f formatter) formatBytes(v reflect.Value, from, to int) string {
	if !v.IsValid() || to-from == int(v.Type().Size()) {
		return f.cut(f.value(nil, v, 0))
	}
	if text := f.within(nil, v, from, to); len(text) > 0 {
		return f.cut(text[1:])
	}
	return Padding
}

// within puts a space before each value.
func (f *formatter) within(b []byte, v reflect.Value, from, to int) []byte {
	size := int(v.Type().Size())
	switch whole := from <= 0 && size <= to; {
	case size == 0 || to <= 0 || from >= size || len(b) > f.limit:
	case v.Kind() == reflect.Array && !whole:
		each := size / v.Len()
		for i := max(from, 0) / each; i < v.Len() && i*each < to && len(b) <= f.limit; i++ {
			b = f.within(b, v.Index(i), from-i*each, to-i*each)
		}
	case v.Kind() == reflect.Struct && !whole:
		for i := range v.NumField() {
			at := int(v.Type().Field(i).Offset)
			b = f.within(b, v.Field(i), from-at, to-at)
		}
	case from > 0:
		b = append(b, " "+Continued...)
	default:
		b = f.value(append(b, ' '), v, 0)
	}
	return b
}
