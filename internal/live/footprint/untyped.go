package footprint

import (
	"cmp"
	"reflect"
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
func (w *walker) sweep(b block, from, to uintptr, visit func(slot uintptr)) {
	if !b.Pointers {
		return
	}
	start := b.start()
	first, end := start+max(from, b.Header)&^(word-1), start+to
	for first < end && w.memory.Word(first) == 0 {
		first += word
	}
	if !b.HasType() {
		for at := first; at < end; at += word {
			if w.heap.IsPointer(b.Cut, at) && w.memory.Word(at) != 0 {
				visit(at)
			}
		}
		return
	}
	t := w.heap.TypeOf(b.Cut, b.start(), b.id)
	if first >= end || t == nil || t.Size() == 0 {
		return
	}
	elem, base := w.shapes.of(t), start+b.Header
	within := func(at uintptr) {
		if first <= at && at < end && w.memory.Word(at) != 0 {
			visit(at)
		}
	}
	for at := first - (first-base)%elem.size; at < end && at+elem.size <= start+b.Size; at += elem.size {
		w.eachPointer(elem, at, within)
	}
}

func (w *walker) followUntyped(r *route, b block) {
	if w.isRuntimes(b) {
		return
	}
	follow := func(slot uintptr) { w.enqueue(r, slot, 1, 1) }
	r.Opaque = cmp.Or(r.Opaque, r.opaque)
	switch {
	case w.see(b, sight{route: r}):
		w.sweep(b, 0, b.Size, follow)
	case r.walk == untyped && b.claimed().isTyped() && !w.held[b]:
		w.held[b] = true
		b.claimed().eachGap(func(from, to uintptr, _ sight, _ bool) { w.sweep(b, from, to, follow) })
	}
}

// isRuntimes reports whether a block is part of the scheduler, to which timers and channels lead.
func (w *walker) isRuntimes(b block) bool {
	if !b.HasType() {
		return false
	}
	t := w.heap.TypeOf(b.Cut, b.start(), b.id)
	return t != nil && t.PkgPath() == "runtime"
}

// sweepUnseen queues the pointers of a block that are within no len.
func (w *walker) sweepUnseen(b block, c *claims) {
	if !c.isTyped() || w.held[b] {
		return
	}
	c.eachGap(func(from, to uintptr, by sight, withinCap bool) {
		w.sweep(b, from, to, func(slot uintptr) { w.enqueue(w.staleFrom(by.route, withinCap), slot, 1, 1) })
	})
}
