package footprint

import (
	"cmp"
	"slices"
)

// This file follows pointers as the collector does, knowing nothing of what they point at.

func (w *walker) enqueueUntyped(r *route, b block) {
	switch {
	case b.place == onHeap && !w.isScheduler(b):
		w.schedule(b, sight{route: r})
	case b.place == onStack && r.walk == untyped:
		r.Uncounted = true
	default:
		return
	}
	r.Opaque = cmp.Or(r.Opaque, r.opaque)
}

// isScheduler reports whether a block is one of the scheduler's records, to which
// timers, channels and a sync.Cond lead. Those point into stacks, and at other values.
func (w *walker) isScheduler(b block) bool {
	if t := w.heap.TypeOf(b.Cut, b.start(), b.id); t != nil {
		return t.PkgPath() == "runtime"
	}
	if b.isUnread(0) { // the record of a waiter starts with its goroutine
		first := w.memory.Follow(b.start())
		return first.Start != nil && w.isGoroutine(w.at(first))
	}
	return w.isGoroutine(b)
}

// isGoroutine knows a runtime.g by its own address, which it saves as a number after its sp and pc.
func (w *walker) isGoroutine(b block) bool {
	start, savedAt := b.start()+b.Header, b.Header+9*word
	return b.Pointers && savedAt < b.Size && *b.state(savedAt) == number && w.memory.Word(start+9*word) == start
}

// sweepUnseen queues the pointers of a block that are within no len.
func (w *walker) sweepUnseen(b block, c *claims) {
	if b.place == onHeap && !w.hasUnread(b) {
		return
	}
	all, owner := c.list(nil)
	// To clear the tail of a slice is safe only if no other slice uses it.
	last := slices.MaxFunc(all, func(a, b *claims) int { return cmp.Compare(a.used, b.used) })
	tailIsUsed := slices.ContainsFunc(all, func(s *claims) bool { return s.used < s.end && s.used < last.used })
	if r := last.route; last.used < last.end && !tailIsUsed {
		w.sweep(w.route(r, slot{step: "[len:cap]", typ: r.typ, kind: pastLen}), b, last.used, last.end)
	}
	if b.place == onHeap && w.hasUnread(b) {
		r := w.route(owner.route, slot{step: "[unseen]", typ: owner.route.typ, kind: outside})
		for _, s := range all {
			if !slices.Contains(r.holders, s.route) {
				r.holders = append(r.holders, s.route)
			}
		}
		w.sweep(r, b, 0, b.Size)
	}
}

func (w *walker) hasUnread(b block) bool {
	for offset := uintptr(0); offset < b.Size; offset += word {
		if *b.state(offset) == unread && w.memory.Word(b.start()+offset) != 0 {
			return true
		}
	}
	return false
}
