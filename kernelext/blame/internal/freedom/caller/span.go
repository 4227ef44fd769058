//go:build go1.21

package caller

import (
	"reflect"
	"unsafe"
)

// span is a slice of any type. Its first three words are the slice's own.
type span struct {
	data     unsafe.Pointer
	len, cap int
	typ      reflect.Type
	name     string
}

// spanOf is not ok for anything but a slice that reaches memory.
func spanOf(name string, v reflect.Value) (s span, ok bool) {
	if v.Kind() != reflect.Slice || v.Cap() == 0 || v.Type().Elem().Size() == 0 {
		return span{}, false
	}
	return span{v.UnsafePointer(), v.Len(), v.Cap(), v.Type(), name}, true
}

func (s span) size() int { return int(s.typ.Elem().Size()) }

// at returns the address of element i. Every span is on the heap or static, and keeps its array alive.
func (s span) at(i int) uintptr { return uintptr(s.data) + uintptr(i*s.size()) }

func (s span) start() uintptr { return s.at(0) }
func (s span) end() uintptr   { return s.at(s.len) }
func (s span) limit() uintptr { return s.at(s.cap) }

func (s span) holds(address uintptr) bool { return s.start() <= address && address < s.end() }

func (s span) sharesWith(other span) bool {
	return s.start() < other.limit() && other.start() < s.limit() && s.typ.Elem() == other.typ.Elem()
}

func (s span) cell(i int) reflect.Value {
	return reflect.NewAt(s.typ.Elem(), unsafe.Add(s.data, i*s.size())).Elem()
}

func (s span) bytes(from, to int) string {
	return unsafe.String((*byte)(s.data), to*s.size())[from*s.size():]
}

// first returns n elements, which may reach past len, as a value that can be written to.
func (s span) first(n int) reflect.Value {
	header := &struct {
		data     unsafe.Pointer
		len, cap int
	}{s.data, n, s.cap}
	return reflect.NewAt(s.typ, unsafe.Pointer(header)).Elem()
}

// copied returns the first n elements in a new array with so much room behind them.
func (s span) copied(n, room int) span {
	to := reflect.MakeSlice(s.typ, n, n+room)
	reflect.Copy(to, s.first(n))
	return span{to.UnsafePointer(), n, n + room, s.typ, s.name}
}

// spoil writes what stands for somebody else's data to a range of cells.
func (s span) spoil(from, to int) {
	switch kind := s.typ.Elem().Kind(); {
	case from == to:
	case kind == reflect.Uint8:
		bytes := unsafe.Slice((*byte)(s.data), to)
		for i := from; i < to; i++ {
			bytes[i] = '#'
		}
	case reflect.Int <= kind && kind <= reflect.Float64:
		s.fill(from, to, reflect.ValueOf(99).Convert(s.typ.Elem()))
	case kind == reflect.String:
		s.fill(from, to, reflect.ValueOf("#").Convert(s.typ.Elem()))
	default:
		s.fill(from, to, reflect.Zero(s.typ.Elem()))
	}
}

func (s span) fill(from, to int, value reflect.Value) {
	for i := from; i < to; i++ {
		s.cell(i).Set(value)
	}
}

// snapshot is what some cells of an array held at one moment.
type snapshot struct{ of, was span }

func snapshotOf(s span, cells int) snapshot { return snapshot{s, s.copied(cells, 0)} }

// changed returns the first cell in a range that holds something else now, or -1.
func (s snapshot) changed(from, to int) int {
	if to = min(to, s.was.len); from >= to || s.of.bytes(from, to) == s.was.bytes(from, to) {
		return -1
	}
	for i := from; i < to; i++ {
		if s.differs(i) {
			return i
		}
	}
	return -1
}

// differs takes equal text at another address for the same.
func (s snapshot) differs(i int) bool {
	if s.typ().Kind() == reflect.String {
		return s.of.cell(i).String() != s.was.cell(i).String()
	}
	return s.of.bytes(i, i+1) != s.was.bytes(i, i+1)
}

func (s snapshot) typ() reflect.Type { return s.of.typ.Elem() }

func (s snapshot) renew() { reflect.Copy(s.was.first(s.was.len), s.of.first(s.was.len)) }
