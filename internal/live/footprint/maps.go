package footprint

import (
	"math/bits"
	"reflect"
	"sync"

	"github.com/slicelab/slicelab/internal/live"
)

// This file knows nothing of how a map is laid out. Package reflect gives the
// entries, and the blocks that are left once those are known are the map's own.

// entries is how the maps of one route are read.
type entries struct {
	key, value         *route
	keyCopy, valueCopy reflect.Value
	size, padding      uintptr // of one entry
	own                []block
}

func (w *walker) entriesOf(r *route) *entries {
	if r.entries == nil {
		key, value := r.typ.Key(), r.typ.Elem()
		r.entries = &entries{
			key: w.route(r, slot{step: "[key]", typ: key, kind: inPlace}), keyCopy: reflect.New(key).Elem(),
			value: w.route(r, slot{step: "[*]", typ: value, kind: inPlace}), valueCopy: reflect.New(value).Elem(),
			size: key.Size() + value.Size(), padding: paddingOf(key) + paddingOf(value),
		}
	}
	return r.entries
}

func (w *walker) followMap(r *route, ref reference) {
	if !w.isNewMap(r, ref) {
		return
	}
	e, pointer := w.entriesOf(r), w.memory.PointerTo(ref.addr)
	m := pointer.As(r.typ)
	w.scanEntries(e, m)
	e.own = e.own[:0]
	adopt := func(slot uintptr) {
		if to := w.memory.Follow(slot); to.Start != nil {
			if b, isNew := w.at(to); isNew {
				e.own = append(e.own, b)
			}
		}
	}
	if ref.span != nil {
		e.own = append(e.own, ref.block)
	} else {
		for _, offset := range mapPointers() {
			adopt(ref.addr + offset)
		}
	}
	var bytes uintptr
	for i := 0; i < len(e.own); i++ {
		bytes += e.own[i].Size
		w.sweep(e.own[i], 0, e.own[i].Size, adopt)
	}
	w.hasLargeMap = w.hasLargeMap || bytes > 512*e.size && len(e.own) > 2
	w.shareOut(r, uintptr(m.Len()), bytes)
}

func (w *walker) isNewMap(r *route, ref reference) bool {
	if ref.span != nil {
		return ref.claimed().owner == nil || w.see(ref.block, sight{route: r})
	}
	_, seen := w.scanned[element{addr: ref.addr}]
	w.scanned[element{addr: ref.addr}] = 0
	return !seen
}

// scanEntries reads copies. What an entry points at is never on a stack.
func (w *walker) scanEntries(e *entries, m reflect.Value) {
	keys, values := len(e.key.next) > 0, len(e.value.next) > 0
	keyAt, valueAt := e.keyCopy.UnsafeAddr(), e.valueCopy.UnsafeAddr()
	var entry reflect.MapIter
	for entry.Reset(m); (keys || values) && entry.Next(); {
		if keys {
			e.keyCopy.SetIterKey(&entry)
			w.scan(e.key, keyAt)
		}
		if values {
			e.valueCopy.SetIterValue(&entry)
			w.scan(e.value, valueAt)
		}
	}
}

// shareOut claims a map's own blocks, and spreads its entries evenly over them.
func (w *walker) shareOut(r *route, length, bytes uintptr) {
	e := r.entries
	used, left := min(length*(e.size-e.padding), bytes), bytes
	for _, b := range e.own {
		share := uintptr(float64(used) * float64(b.Size) / float64(left))
		padding := uintptr(float64(share) * float64(e.padding) / float64(max(e.size-e.padding, 1)))
		w.see(b, sight{route: r, used: share, end: min(b.Size, share+padding)})
		used, left = used-share, left-b.Size
	}
	if fresh := freshMapBytes(length, e.size); bytes > 2*fresh {
		r.lose(SparseMap, bytes-fresh, bytes, length*e.size)
	}
}

// freshMapBytes is a little over what a new map takes: it is at most 7/8 full, and
// has a byte of control for each slot.
func freshMapBytes(length, entry uintptr) uintptr {
	slots := uintptr(8) << bits.Len(uint(max(length, 1)-1)/7)
	return 48 + slots*(entry+word)
}

var onHeap map[int]int

// mapPointers returns the offsets of the pointers in the header of a map, for one that is on a stack.
var mapPointers = sync.OnceValue(func() (offsets []uintptr) {
	var memory *live.Reader
	onHeap = map[int]int{}
	header, maps := memory.Follow(live.AddressOf(&onHeap)), live.ThePointerMaps()
	for at, cut := uintptr(0), maps.Cut(header); at < cut.Size; at += word {
		if maps.IsPointer(cut, header.Addr+at) {
			offsets = append(offsets, at)
		}
	}
	return offsets
})
