package live

import (
	"reflect"
	"runtime"
	"sync"
	"unsafe"
)

// This file reads what the collector reads: which words of a block are pointers.

// PointerMaps is where this runtime keeps that.
type PointerMaps struct {
	*Heap
	// How far before its usual place, at the end of the page, the bitmap of a small block is.
	bitsBelow16, bitsFrom16 uintptr
	typeAt                  uintptr // in the span of a large block
}

// ThePointerMaps returns nil if the runtime does not answer as expected.
var ThePointerMaps = sync.OnceValue(func() *PointerMaps {
	m := &PointerMaps{Heap: TheHeap()}
	if m.Heap == nil || !m.findBitmaps() || !m.findTypes() {
		return nil
	}
	return m
})

const bitmapBytes = pageSize / word / 8

// patterned returns a block in which a word is a pointer if its index is a multiple of period.
func patterned(size, period uintptr) sample {
	elem := reflect.StructOf([]reflect.StructField{
		{Name: "P", Type: reflect.TypeFor[*byte]()},
		{Name: "N", Type: reflect.ArrayOf(int(period-1), reflect.TypeFor[uintptr]())},
	})
	n := int(size / elem.Size())
	return sample{Ref: refTo(reflect.MakeSlice(reflect.SliceOf(elem), n, n).UnsafePointer()), size: size, period: period}
}

func (m *PointerMaps) findBitmaps() bool {
	matches := func(s sample, at uintptr) bool {
		for i := range s.size / word {
			if bit(s.Addr+i*word, at) != (i%s.period == 0) {
				return false
			}
		}
		return true
	}
	samples, smallest := []sample{patterned(48, 3), patterned(80, 5), patterned(112, 7), patterned(128, 4)}, []sample{patterned(2*word, 2)}
	defer runtime.KeepAlive([][]sample{samples, smallest})
	var found, foundSmallest bool
	m.bitsFrom16, found = search(samples, word, 1024, matches)
	m.bitsBelow16, foundSmallest = search(smallest, word, 1024, matches)
	return found && foundSmallest
}

func bit(addr, before uintptr) bool {
	page, i := addr&^(pageSize-1), addr%pageSize/word
	return peek(page+pageSize-bitmapBytes-before+i/(8*word)*word)>>(i%(8*word))&1 != 0
}

func (m *PointerMaps) findTypes() (found bool) {
	pointer := any((*byte)(nil))
	typeWord := *(*uintptr)(unsafe.Pointer(&pointer))
	small, large := newSample(reflect.TypeOf(pointer), 1152), newSample(reflect.TypeOf(pointer), 5*pageSize)
	defer runtime.KeepAlive([]sample{small, large})
	m.typeAt, found = search([]sample{large}, word, spanBytes, func(s sample, at uintptr) bool { return peek(s.Span+at) == typeWord })
	return found && peek(uintptr(small.Start)) == typeWord
}

// HasType reports whether the pointers of a block are told by a type, and not by a bitmap.
func (c Cut) HasType() bool { return c.Pointers && c.Size > bitmapUpTo }

// IsPointer reports whether a word is a pointer, in a block with pointers that has no type.
func (m *PointerMaps) IsPointer(c Cut, addr uintptr) bool {
	switch {
	case c.Size == word:
		return true
	case c.Size < 16:
		return bit(addr, m.bitsBelow16)
	}
	return bit(addr, m.bitsFrom16)
}

// TypeOf returns the type whose values fill a block that has one, or nil.
func (m *PointerMaps) TypeOf(c Cut, start, span uintptr) reflect.Type {
	at := start
	if c.Header == 0 {
		at = span + m.typeAt
	}
	words := [2]unsafe.Pointer{load(at)}
	return reflect.TypeOf(*(*any)(unsafe.Pointer(&words)))
}

//go:nosplit
//go:nocheckptr
//go:norace
func load(addr uintptr) unsafe.Pointer { return **(**unsafe.Pointer)(unsafe.Pointer(&addr)) }

// Follow reads the pointer at an address. Like the collector, it may race with a write.
//
//go:noinline
//go:nosplit
//go:nocheckptr
//go:norace
func (r *Reader) Follow(slot uintptr) Ref {
	if r.moved() {
		return Ref{}
	}
	if p := load(slot); p != nil {
		return refTo(p)
	}
	return Ref{}
}

// Word reads the number at an address, or 0 if the stack has moved.
//
//go:noinline
//go:nosplit
//go:nocheckptr
//go:norace
func (r *Reader) Word(addr uintptr) uintptr {
	if r.moved() {
		return 0
	}
	return **(**uintptr)(unsafe.Pointer(&addr))
}

// At returns the address of an addressable value.
func (r *Reader) At(v reflect.Value) uintptr { return r.address(v.Addr().UnsafePointer()) }

// PointerTo returns an address as the words of a pointer or a map.
func (r *Reader) PointerTo(addr uintptr) Words { return Words{data: r.pointer(addr)} }

// TypeIn returns the type of the value in the interface at an address, or nil.
func (r *Reader) TypeIn(iface reflect.Type, addr uintptr) reflect.Type {
	if v := r.value(iface, addr); v.IsValid() && !v.IsNil() {
		return v.Elem().Type()
	}
	return nil
}
