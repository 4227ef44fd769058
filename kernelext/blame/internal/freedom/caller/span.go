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

// index returns the element that lies at an address. It may be outside the slice.
func (s span) index(address uintptr) int { return int(address-s.start()) / s.size() }

func (s span) equals(other span) bool { return s.data == other.data && s.len == other.len }

func (s span) sharesWith(other span) bool {
	return s.start() < other.limit() && other.start() < s.limit() && s.typ.Elem() == other.typ.Elem()
}

// isFollowedBy reports whether other starts in the room of s.
func (s span) isFollowedBy(other span) bool {
	return other.len > 0 && s.sharesWith(other) && s.end() <= other.start()
}

// isBlank reports whether the first n elements are all zero.
func (s span) isBlank(n int) bool { return s.bytes(0, n) == string(make([]byte, n*s.size())) }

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

// spoil writes what stands for somebody else's data, from one cell to the end of the room.
func (s span) spoil(from int) {
	rest, mark := s.first(s.cap).Slice(from, s.cap), reflect.ValueOf('#')
	if rest.Clear(); mark.CanConvert(s.typ.Elem()) {
		rest.Index(0).Set(mark.Convert(s.typ.Elem()))
	}
	for n := 1; n < rest.Len(); n *= 2 {
		reflect.Copy(rest.Slice(n, rest.Len()), rest.Slice(0, n))
	}
}

// snapshot is a slice, and what some of its first cells held at one moment.
type snapshot struct {
	span
	was span
}

func snapshotOf(s span, cells int) snapshot { return snapshot{s, s.copied(cells, 0)} }

// changed returns the first cell in a range that holds something else now, or -1.
// Equal text at another address is the same.
func (s snapshot) changed(from, to int) int {
	if from, to = max(from, 0), min(to, s.was.len); from >= to || s.bytes(from, to) == s.was.bytes(from, to) {
		return -1
	}
	isText := s.typ.Elem().Kind() == reflect.String
	for i := from; i < to; i++ {
		if s.bytes(i, i+1) != s.was.bytes(i, i+1) && (!isText || !s.cell(i).Equal(s.was.cell(i))) {
			return i
		}
	}
	return -1
}

// copyChanges writes each element that has changed to another slice of the same length.
func (s snapshot) copyChanges(to span) {
	for i := s.changed(0, s.len); i >= 0; i = s.changed(i+1, s.len) {
		to.cell(i).Set(s.cell(i))
	}
}

func (s snapshot) renew() { reflect.Copy(s.was.first(s.was.len), s.first(s.was.len)) }
