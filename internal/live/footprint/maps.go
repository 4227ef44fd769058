package footprint

import (
	"cmp"
	"math/bits"
	"reflect"
	"slices"

	"github.com/slicelab/slicelab/internal/live"
)

// This file reads a map as plain memory. Its iterator would end the program if
// another goroutine wrote meanwhile. A free slot holds no pointers, since delete clears it.

const (
	groupSlots = 8
	tableSlots = 1024 // at most
)

// mapHeader is the start of the runtime's record of a map.
type mapHeader struct {
	_ [live.MapLink]byte
	_ *byte
}

// sparseMap is a map whose entries would fit in half its tables.
type sparseMap struct {
	header block
	Loss
}

// ofGroup returns the shape of eight entries of a map. A group is one of
//
//	struct{ ctrl uint64; slots [8]struct{ key K; elem V } }
//	struct{ ctrl uint64; keys [8]K; elems [8]V }
func (all shapes) ofGroup(mapType reflect.Type) *shape {
	group := live.GroupOf(mapType)
	s, hasPairs := &shape{typ: mapType, stride: group.Size()}, group.NumField() == 2
	var parts []slot
	for n, step := range []string{"[key]", "[*]"} {
		array := group.Field(min(1+n, group.NumField()-1))
		part := reflect.StructField{Type: array.Type.Elem()}
		if hasPairs {
			part = part.Type.Field(n)
		}
		s.size += part.Type.Size()
		for i := range uintptr(groupSlots) {
			offset := array.Offset + i*array.Type.Elem().Size() + part.Offset
			parts = append(parts, slot{offset: offset, step: step, typ: part.Type})
		}
	}
	slices.SortFunc(parts, func(a, b slot) int { return cmp.Compare(a.offset, b.offset) })
	for _, part := range parts {
		all.add(s, part)
	}
	s.data /= groupSlots
	return s
}

// followMap claims the blocks of a map, and fills them with its entries in turn.
func (w *walker) followMap(header reference) {
	first, from := w.take(header.block, header.from+live.MapLink)
	if first.span == nil {
		return
	}
	r, at := header.route.groups, header.start()+header.from
	length := w.memory.Word(at) | w.memory.Word(at+8-word) // a uint64, which may be two words in either order
	left, bytes, group := length, uintptr(0), r.target
	claim := func(b block, entries uintptr) {
		if b.claimed().isEmpty() {
			w.see(b, sight{route: r, used: entries * group.size})
			left, bytes = left-entries, bytes+b.Size
		}
	}
	readGroups := func(b block, from uintptr) {
		if b.span == nil {
			return
		}
		count := (b.Size - from) / group.stride
		if b.place == onHeap {
			claim(b, min(left, count*groupSlots))
		} else {
			count = min(count, 1)
		}
		w.sweep(r, b, from, from+count*group.stride)
	}
	if first.place == onStack {
		w.markValues(first, group, from, from+group.stride)
	}
	if isDirectory := first.place == onHeap && first.isUnread(from); !isDirectory {
		readGroups(first, from)
		return
	}
	for claim(first, 0); from < first.Size; from += word {
		if table, _ := w.take(first, from); table.span != nil && table.place == onHeap {
			claim(table, 0)
			readGroups(w.take(table, live.MapLink))
		}
	}
	w.hasLargeMap = w.hasLargeMap || bytes > tableSlots/2*group.size
	if fresh := w.freshMapBytes(length-left, group); bytes > 2*fresh {
		loss := Loss{Frees: int64(bytes - fresh), Bytes: int64(bytes), Used: int64((length - left) * group.size)}
		w.sparseMaps = append(w.sparseMaps, sparseMap{header.block, loss})
	}
}

// freshMapBytes returns the groups of a map that is made for its length. Its
// slots are a power of two, and at most 7/8 of them are full.
func (w *walker) freshMapBytes(length uintptr, group *shape) uintptr {
	slots := uintptr(groupSlots) << bits.Len(uint(max(length, 1)-1)/7)
	inTable := min(slots, tableSlots)
	return slots / inTable * w.heap.RoundUp(inTable/groupSlots*group.stride, group.slots != nil)
}
