package footprint

import (
	"reflect"
	"unsafe"

	"github.com/slicelab/slicelab/internal/live"
)

// block is one allocation, or one array off the heap. The zero block stands for memory that is not read.
type block struct {
	*span
	index uintptr
}

// span is a run of equal blocks of the heap. The stack, and each segment of globals, is a span of one block.
type span struct {
	live.Cut
	place     place
	id, base  uintptr
	words     []state // by word, if the blocks have pointers
	claims    []*claims
	unclaimed *claims
}

type place uint8

const (
	onHeap place = iota
	onStack
	static
)

// state is what the walk knows of one word.
type state uint8

const (
	number state = iota
	unread       // a pointer
	taken
)

func (b block) start() uintptr { return b.base + b.index*b.Size }

func (b block) claimed() *claims { return b.claims[b.index] }

// state takes an offset in a block with pointers.
func (b block) state(offset uintptr) *state { return &b.words[(b.index*b.Size+offset)/word] }

func (b block) isUnread(offset uintptr) bool {
	return b.Pointers && offset < b.Size && offset%word == 0 && *b.state(offset) == unread
}

// blocks finds a block by its span and its index there, which is quicker than by its address.
type blocks struct {
	heap      *live.PointerMaps
	shapes    shapes
	spans     map[uintptr]*span
	inOrder   []*span
	recent    [64]*span
	unclaimed map[live.Cut]*claims
	// alive holds each block that is read, and one of each span, since the program may drop them meanwhile.
	alive []unsafe.Pointer
}

// at returns the block of a pointer into the heap.
func (all *blocks) at(ref live.Ref) block {
	recent := &all.recent[ref.Span/32%uintptr(len(all.recent))]
	if *recent == nil || (*recent).id != ref.Span {
		*recent = all.spanOf(ref)
	}
	b := block{*recent, ref.Index}
	if ref.Index >= uintptr(len(b.claims)) {
		const pageSize = 8 << 10
		b.grow(max(ref.Index+1-uintptr(len(b.claims)), pageSize/b.Size))
	}
	if b.claimed() == nil {
		if b.claims[b.index] = b.unclaimed; b.Pointers {
			all.alive = appendDoubling(all.alive, ref.Start)
			all.markPointers(b)
		}
	}
	return b
}

func (s *span) grow(blocks uintptr) {
	if s.claims = append(s.claims, make([]*claims, blocks)...); s.Pointers {
		s.words = append(s.words, make([]state, blocks*s.Size/word)...)
	}
}

func (all *blocks) spanOf(ref live.Ref) *span {
	if all.spans[ref.Span] == nil {
		cut := all.heap.Cut(ref)
		if all.unclaimed[cut] == nil {
			all.unclaimed[cut] = &claims{Cut: &cut}
		}
		s := &span{Cut: cut, id: ref.Span, base: uintptr(ref.Start) - ref.Index*cut.Size, unclaimed: all.unclaimed[cut]}
		all.spans[s.id], all.inOrder, all.alive = s, append(all.inOrder, s), append(all.alive, ref.Start)
	}
	return all.spans[ref.Span]
}

// arrayIn returns a block for an array off the heap. Nothing records the bounds
// of such arrays, so they are told apart by where their capacity ends.
func (all *blocks) arrayIn(region span, end uintptr) block {
	key := region.base + end
	if all.spans[key] == nil {
		region.claims = []*claims{{}}
		all.spans[key], all.inOrder = &region, append(all.inOrder, &region)
	}
	return block{span: all.spans[key]}
}

// newRegion returns the span of the stack, or of a segment of globals.
func newRegion(place place, id, base, size uintptr) *span {
	s := &span{Cut: live.Cut{Size: size, Pointers: true}, place: place, id: id, base: base}
	s.grow(1)
	return s
}

// markPointers copies the collector's record of a heap block.
func (all *blocks) markPointers(b block) {
	start := b.start()
	if t := all.heap.TypeOf(b.Cut, start, b.id); t != nil {
		all.markValues(b, all.shapes.of(t), b.Header, b.Size)
		return
	}
	for offset := uintptr(0); offset < b.Size; offset += word {
		if all.heap.IsPointer(b.Size, start+offset) {
			*b.state(offset) = unread
		}
	}
}

// markValues marks the pointers of the values between two offsets.
func (all *blocks) markValues(b block, s *shape, from, to uintptr) {
	for ; s.slots != nil && from+s.stride <= to; from += s.stride {
		for i := range s.slots {
			if slot := &s.slots[i]; slot.kind == reflect.Array {
				all.markValues(b, all.shapes.of(slot.typ.Elem()), from+slot.offset, from+s.ends[i])
			} else {
				state := b.state(from + slot.offset)
				*state = max(*state, unread)
			}
		}
	}
}

// each visits the blocks that have been claimed.
func (s *span) each(visit func(block, *claims)) {
	for i, c := range s.claims {
		if c != nil && !c.isEmpty() {
			visit(block{s, uintptr(i)}, c)
		}
	}
}

// appendDoubling copies less than append, which grows a long slice by a quarter.
func appendDoubling[T any](s []T, v T) []T {
	if len(s) == cap(s) {
		s = append(make([]T, 0, 2*len(s)+4), s...)
	}
	return append(s, v)
}
