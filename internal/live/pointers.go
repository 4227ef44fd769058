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
	// The bitmap of small blocks is at the end of their page. From 16 B up, the collector's marks may follow it.
	afterBitmap uintptr
	typeAt      uintptr // in the span of a large block
	program     *program
	// Globals is the static data that can hold pointers: initialised, and zeroed.
	Globals [2]Segment
}

// ThePointerMaps returns nil if the runtime does not answer as expected.
var ThePointerMaps = sync.OnceValue(func() *PointerMaps {
	m := &PointerMaps{Heap: TheHeap()}
	if m.Heap == nil || !m.findBitmaps() || !m.findTypes() || !m.findGlobals() || !m.knowsMaps() {
		return nil
	}
	return m
})

const bitmapBytes = pageSize / word / 8

// findBitmaps looks at a block in which every third word is a pointer.
func (m *PointerMaps) findBitmaps() (found bool) {
	const words, markBytes = 30, 128
	type triple struct {
		_ *byte
		_ [2]uintptr
	}
	block := sample{Ref: allocate(reflect.TypeFor[triple](), words*word)}
	defer runtime.KeepAlive(block)
	m.afterBitmap, found = search([]sample{block}, markBytes, 2*markBytes, func(s sample, after uintptr) bool {
		for i := range uintptr(words) {
			if bit(s.Addr+i*word, after) != (i%3 == 0) {
				return false
			}
		}
		return true
	})
	return found
}

func bit(addr, afterBitmap uintptr) bool {
	page, i := addr&^(pageSize-1), addr%pageSize/word
	return peek(page+pageSize-afterBitmap-bitmapBytes+i/(8*word)*word)>>(i%(8*word))&1 != 0
}

func (m *PointerMaps) findTypes() (found bool) {
	pointer := reflect.TypeFor[*byte]()
	small, large, typeWord := newSample(pointer, 1152), newSample(pointer, 5*pageSize), recordOf(pointer)
	defer runtime.KeepAlive([]sample{small, large})
	hasType := func(s sample, at uintptr) bool { return peek(s.Span+at) == typeWord }
	m.typeAt, found = search([]sample{large}, word, spanBytes, hasType)
	return found && peek(uintptr(small.Start)) == typeWord
}

// IsPointer reports whether a word is a pointer, in a block that has pointers and no type.
func (m *PointerMaps) IsPointer(blockSize, addr uintptr) bool {
	if blockSize < 16 {
		return blockSize == word || bit(addr, 0)
	}
	return blockSize <= bitmapUpTo && bit(addr, m.afterBitmap)
}

// TypeOf returns the type whose values fill a block. It is nil for a block
// without pointers, and for a small one, which has a bitmap.
func (m *PointerMaps) TypeOf(c Cut, start, span uintptr) reflect.Type {
	switch {
	case c.Header > 0:
		return typeFrom(load(start))
	case c.Pointers && c.Class == 0:
		return typeFrom(load(span + m.typeAt))
	}
	return nil
}

// Follow reads the pointer at an address, once, into a real pointer. Like the
// collector, it may race with a write.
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

//go:nosplit
//go:nocheckptr
//go:norace
func load(addr uintptr) unsafe.Pointer { return **(**unsafe.Pointer)(unsafe.Pointer(&addr)) }
