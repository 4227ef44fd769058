package footprint

import (
	"unsafe"

	"github.com/slicelab/slicelab/internal/live"
)

// block is one allocation that a reference has led to.
type block struct {
	start unsafe.Pointer
	span  *span
	first sight // of its owner; it has no route until the block is claimed
	more  *[]sight
}

// sight is what one header sees of a block, in bytes from its start.
type sight struct {
	route           *route
	from, used, end uintptr // the start, len and cap
	repeats         uintptr // further headers of the route that see the same
}

type span struct {
	live.Cut
	id     uintptr
	blocks []*block
}

// blocks finds a block by its span and its index there, which is quicker than by its address.
type blocks struct {
	heap   *live.PointerMaps
	spans  map[uintptr]*span
	recent [64]*span
	chunks [][]block
}

// at returns the block of a reference into the heap, and whether it is new.
func (all *blocks) at(ref live.Ref) (_ *block, isNew bool) {
	recent := &all.recent[ref.Span/32%uintptr(len(all.recent))]
	if *recent == nil || (*recent).id != ref.Span {
		if *recent = all.spans[ref.Span]; *recent == nil {
			*recent = &span{Cut: all.heap.Cut(ref), id: ref.Span}
			all.spans[ref.Span] = *recent
		}
	}
	s := *recent
	if missing := int(ref.Index) + 1 - len(s.blocks); missing > 0 {
		s.blocks = append(s.blocks, make([]*block, max(missing, 3*len(s.blocks)))...)
	}
	if isNew = s.blocks[ref.Index] == nil; isNew {
		s.blocks[ref.Index] = all.add(block{start: ref.Start, span: s})
	}
	return s.blocks[ref.Index], isNew
}

func (all *blocks) add(b block) *block {
	n := len(all.chunks)
	if n == 0 || len(all.chunks[n-1]) == cap(all.chunks[n-1]) {
		all.chunks, n = append(all.chunks, make([]block, 0, 16<<min(n, 8))), n+1
	}
	chunk := &all.chunks[n-1]
	*chunk = append(*chunk, b)
	return &(*chunk)[len(*chunk)-1]
}

// each visits the claimed blocks.
func (all *blocks) each(visit func(*block)) {
	for _, chunk := range all.chunks {
		for i := range chunk {
			if chunk[i].first.route != nil {
				visit(&chunk[i])
			}
		}
	}
}

// see notes a sight, and reports whether it is the first.
func (b *block) see(s sight) bool {
	if b.first.route == nil {
		b.first = s
		return true
	}
	last := &b.first
	if b.more != nil {
		last = &(*b.more)[len(*b.more)-1]
	}
	for _, known := range [...]*sight{&b.first, last} {
		if s.repeats = known.repeats; s == *known {
			known.repeats++
			return false
		}
	}
	if s.repeats = 0; b.more == nil {
		b.more = new([]sight)
	}
	*b.more = append(*b.more, s)
	return false
}
