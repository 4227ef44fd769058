package footprint

import (
	"cmp"
	"reflect"
	"slices"
)

// This file follows pointers as the collector does, knowing nothing of what they point at.

// eachPointer visits the words of one value that are pointers.
func (w *walker) eachPointer(s *shape, addr uintptr, visit func(slot uintptr)) {
	for i := range s.slots {
		switch slot := &s.slots[i]; slot.kind {
		case reflect.Array:
			elem := w.shapes.of(slot.typ.Elem())
			for n := range uintptr(slot.typ.Len()) {
				w.eachPointer(elem, addr+slot.offset+n*elem.size, visit)
			}
		case reflect.Interface:
			visit(addr + slot.offset + word)
		default:
			visit(addr + slot.offset)
		}
	}
}

// sweep visits the pointers that are not nil between two offsets of a block.
func (w *walker) sweep(b *block, from, to uintptr, visit func(slot uintptr)) {
	if !b.span.Pointers {
		return
	}
	start := uintptr(b.start)
	first, end := start+max(from, b.span.Header)&^(word-1), start+to
	for first < end && w.memory.Word(first) == 0 {
		first += word
	}
	if !b.span.HasType() {
		for at := first; at < end; at += word {
			if w.heap.IsPointer(b.span.Cut, at) && w.memory.Word(at) != 0 {
				visit(at)
			}
		}
		return
	}
	t := w.heap.TypeOf(b.span.Cut, b.start, b.span.id)
	if first >= end || t == nil || t.Size() == 0 {
		return
	}
	elem, base := w.shapes.of(t), start+b.span.Header
	within := func(at uintptr) {
		if first <= at && at < end && w.memory.Word(at) != 0 {
			visit(at)
		}
	}
	for at := first - (first-base)%elem.size; at < end && at+elem.size <= start+b.span.Size; at += elem.size {
		w.eachPointer(elem, at, within)
	}
}

func (w *walker) followUntyped(r *route, b *block) {
	if w.isRuntimes(b) {
		return
	}
	follow := func(slot uintptr) { w.enqueue(r, slot, 1, 1) }
	r.Opaque = cmp.Or(r.Opaque, r.opaque)
	switch {
	case b.see(sight{route: r}):
		w.sweep(b, 0, b.span.Size, follow)
	case r.walk == untyped && b.isTyped() && !w.held[b]:
		w.held[b] = true
		b.eachGap(func(from, to uintptr, _ sight, _ bool) { w.sweep(b, from, to, follow) })
	}
}

// isRuntimes reports whether a block is part of the scheduler, to which timers and channels lead.
func (w *walker) isRuntimes(b *block) bool {
	if !b.span.HasType() {
		return false
	}
	t := w.heap.TypeOf(b.span.Cut, b.start, b.span.id)
	return t != nil && t.PkgPath() == "runtime"
}

func (b *block) isTyped() bool { return b.first.route.target != nil }

// sweepUnseen queues the pointers of a block that are within no len.
func (w *walker) sweepUnseen(b *block) {
	if !b.span.Pointers || !b.isTyped() || w.held[b] {
		return
	}
	b.eachGap(func(from, to uintptr, by sight, withinCap bool) {
		w.sweep(b, from, to, func(slot uintptr) { w.enqueue(w.staleFrom(by.route, withinCap), slot, 1, 1) })
	})
}

// sights returns the typed sights of a block, in order of their start.
func (b *block) sights(into []sight) []sight {
	if into = append(into, b.first); b.more == nil {
		return into
	}
	into = slices.DeleteFunc(append(into, *b.more...), func(s sight) bool { return s.route.target == nil })
	slices.SortFunc(into, func(a, b sight) int {
		return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.used, a.used), cmp.Compare(a.route.Path.Path, b.route.Path.Path))
	})
	return into
}

// eachGap visits the runs of a typed block that are within no len, each with
// the sight whose spare capacity it is, or else with the owner's.
func (b *block) eachGap(visit func(from, to uintptr, by sight, withinCap bool)) {
	var one [1]sight
	var roomiest sight
	at := b.span.Header
	gapTo := func(to uintptr) {
		if spare := min(roomiest.end, to); at < spare {
			visit(at, spare, roomiest, true)
			at = spare
		}
		if at < to {
			visit(at, to, b.first, false)
			at = to
		}
	}
	for _, s := range b.sights(one[:0]) {
		gapTo(s.from)
		if at = max(at, s.used); s.end > roomiest.end {
			roomiest = s
		}
	}
	gapTo(b.span.Size)
}
