package live

import (
	"reflect"
	"runtime"
	"slices"
	"sync"
	"unsafe"
)

// This file asks the runtime about its heap. The runtime promises the signature
// of findObject and nothing else, so the places of all other facts are found by
// looking at blocks whose facts are known.

// findObject ends the program if p is in memory that has been freed. A heap
// address has a base, and a stack address only a span.
//
//go:linkname findObject runtime.findObject
func findObject(p, refBase, refOff uintptr) (base, span, index uintptr)

const (
	word      = unsafe.Sizeof(uintptr(0))
	pageSize  = 8192
	tinySize  = 16
	headerLen = 8
	// A block with pointers has a bit for each word up to this size, and above it a type.
	bitmapUpTo = 8 * word * word
	spanBytes  = 32 + 24*word // how much of a span's record is searched
)

// Ref is a pointer that the runtime has been asked about.
type Ref struct {
	Addr  uintptr
	Start unsafe.Pointer // of its heap block, which it keeps alive; nil outside the heap
	Span  uintptr        // the same for all blocks of one run of pages
	Index uintptr        // of the block in its span
}

// refTo has the directives of hide, for the same reasons.
//
//go:noinline
//go:nosplit
//go:nocheckptr
//go:norace
func refTo(p unsafe.Pointer) Ref {
	base, span, index := findObject(uintptr(p), 0, 0)
	return Ref{uintptr(p), *(*unsafe.Pointer)(unsafe.Pointer(&base)), span, index}
}

// peek reads a word that the race detector need not know of.
//
//go:noinline
//go:nocheckptr
//go:norace
func peek(addr uintptr) uintptr { return **(**uintptr)(unsafe.Pointer(&addr)) }

//go:noinline
//go:nocheckptr
//go:norace
func peekByte(addr uintptr) byte { return **(**byte)(unsafe.Pointer(&addr)) }

// Heap is where this runtime keeps the facts about a block.
type Heap struct {
	sizeAt, classAt uintptr   // in a span
	classes         []uintptr // their sizes
}

// TheHeap returns nil if the runtime does not answer as expected.
var TheHeap = sync.OnceValue(findHeap)

// sample is a block of known size and contents.
type sample struct {
	Ref
	size     uintptr
	pointers bool
}

func allocate(elem reflect.Type, bytes uintptr) Ref {
	n := int(bytes / elem.Size())
	return refTo(reflect.MakeSlice(reflect.SliceOf(elem), n, n).UnsafePointer())
}

func newSample(elem reflect.Type, size uintptr) sample {
	asked, pointers := size, elem.Kind() == reflect.Pointer
	if pointers && size > bitmapUpTo && size <= 32<<10 {
		asked -= headerLen
	}
	s := sample{Ref: allocate(elem, asked), size: size, pointers: pointers}
	if s.Addr-uintptr(s.Start) != size-asked {
		return sample{}
	}
	return s
}

func findHeap() *Heap {
	var samples []sample
	for _, size := range []uintptr{48, bitmapUpTo, 640, 1152, 5 * pageSize} {
		samples = append(samples, newSample(reflect.TypeFor[byte](), size), newSample(reflect.TypeFor[*byte](), size))
	}
	defer runtime.KeepAlive(samples)
	if slices.ContainsFunc(samples, func(s sample) bool { return s.Start == nil }) {
		return nil
	}
	h := &Heap{classes: growthSizes()}
	var sized, classed bool
	h.sizeAt, sized = search(samples, word, spanBytes, func(s sample, at uintptr) bool {
		return peek(s.Span+at) == s.size
	})
	h.classAt, classed = search(samples, 1, spanBytes, func(s sample, at uintptr) bool {
		class, pointers := splitClass(peekByte(s.Span + at))
		return pointers == s.pointers && class == h.ClassOf(s.size)
	})
	if !sized || !classed {
		return nil
	}
	return h
}

// search returns the first offset at which every sample is as expected.
func search(samples []sample, step, limit uintptr, expected func(sample, uintptr) bool) (uintptr, bool) {
	for at := uintptr(0); at < limit; at += step {
		if !slices.ContainsFunc(samples, func(s sample) bool { return !expected(s, at) }) {
			return at, true
		}
	}
	return 0, false
}

func splitClass(b byte) (class int, pointers bool) { return int(b >> 1), b&1 == 0 }

var grown []byte // a global, so that append uses the heap

// growthSizes returns the size classes, to which append rounds up.
func growthSizes() (sizes []uintptr) {
	zeros := make([]byte, 32<<10)
	for size := 0; size < len(zeros); sizes = append(sizes, uintptr(size)) {
		grown = append([]byte(nil), zeros[:size+1]...)
		size = cap(grown)
	}
	grown = nil
	return sizes
}

// Cut is what all the blocks of a span have in common.
type Cut struct {
	Size     uintptr
	Header   uintptr // the bytes of the malloc header
	Class    int     // 0 for whole pages
	Pointers bool
}

// Cut describes the block of a pointer into the heap.
func (h *Heap) Cut(r Ref) Cut {
	c := Cut{Size: peek(r.Span + h.sizeAt)}
	c.Class, c.Pointers = splitClass(peekByte(r.Span + h.classAt))
	if c.Pointers && c.Class > 0 && c.Size > bitmapUpTo {
		c.Header = headerLen
	}
	return c
}

// Tiny reports whether the allocator may have packed several values into the block.
func (c Cut) Tiny() bool { return c.Size == tinySize && !c.Pointers }

// Classes returns how many size classes there are.
func (h *Heap) Classes() int { return len(h.classes) }

// ClassOf returns the size class of a block, or 0 for whole pages.
func (h *Heap) ClassOf(size uintptr) int { return slices.Index(h.classes, size) + 1 }

// RoundUp returns the size of the block that the allocator gives for some bytes.
func (h *Heap) RoundUp(bytes uintptr, pointers bool) uintptr {
	if bytes == 0 {
		return 0
	}
	asked := bytes
	if pointers && bytes > bitmapUpTo {
		asked += headerLen
	}
	if i, _ := slices.BinarySearch(h.classes, asked); i < len(h.classes) {
		return h.classes[i]
	}
	return (bytes + pageSize - 1) &^ (pageSize - 1)
}

// Rounding returns the bytes at the end of a block that its size class accounts
// for, if what is known of it ends at an offset. A longer tail held something.
func (h *Heap) Rounding(c Cut, end uintptr) uintptr {
	if c.Tiny() || h.RoundUp(end-c.Header, c.Pointers) == c.Size {
		return c.Size - end
	}
	return 0
}
