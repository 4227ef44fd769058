package footprint

import (
	"unsafe"

	"github.com/slicelab/slicelab/internal/live"
)

// block is one allocation. The zero block stands for memory outside the heap.
type block struct {
	*span
	index uintptr
}

type span struct {
	live.Cut
	id, base  uintptr
	unclaimed *claims
	claims    []*claims // by block; nil until a reference leads there
}

func (b block) start() uintptr { return b.base + b.index*b.Size }

func (b block) claimed() *claims { return b.claims[b.index] }

// blocks finds a block by its span and its index there, which is quicker than by its address.
type blocks struct {
	heap      *live.PointerMaps
	spans     map[uintptr]*span
	inOrder   []*span
	recent    [64]*span
	unclaimed map[live.Cut]*claims
	// alive holds each block that is read, and one of each span, in case a library lets go of them meanwhile.
	alive []unsafe.Pointer
}

// at returns the block of a reference into the heap, and whether it is new.
func (all *blocks) at(ref live.Ref) (_ block, isNew bool) {
	recent := &all.recent[ref.Span/32%uintptr(len(all.recent))]
	if *recent == nil || (*recent).id != ref.Span {
		*recent = all.spanOf(ref)
	}
	s := *recent
	if missing := int(ref.Index) + 1 - len(s.claims); missing > 0 {
		s.claims = append(s.claims, make([]*claims, max(missing, min(int(pageSize/s.Size), 256)))...)
	}
	if isNew = s.claims[ref.Index] == nil; isNew {
		if s.claims[ref.Index] = s.unclaimed; s.Pointers {
			all.alive = appendDoubling(all.alive, ref.Start)
		}
	}
	return block{s, ref.Index}, isNew
}

const pageSize = 8 << 10

func (all *blocks) spanOf(ref live.Ref) *span {
	s := all.spans[ref.Span]
	if s == nil {
		cut := all.heap.Cut(ref)
		if all.unclaimed[cut] == nil {
			all.unclaimed[cut] = &claims{Cut: &cut}
		}
		s = &span{Cut: cut, id: ref.Span, base: uintptr(ref.Start) - ref.Index*cut.Size, unclaimed: all.unclaimed[cut]}
		all.spans[ref.Span], all.inOrder, all.alive = s, append(all.inOrder, s), append(all.alive, ref.Start)
	}
	return s
}

// each visits the claimed blocks of a span.
func (s *span) each(visit func(block, *claims)) {
	for i, c := range s.claims {
		if c != nil && c.owner != nil {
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
