//go:build go1.21

package caller

import "time"

const (
	pause     = 20 * time.Millisecond
	maxPauses = 5 // at one append, in one test
)

type waiter struct {
	snapshot
	met chan struct{}
}

var waiting = map[uintptr]*waiter{} // by the cell that each has written

// meet has a goroutine that has appended in place wait a moment for another to append to the
// same cell. Any pause is a schedule that Go allows, and under a lock they never meet.
func meet(point int, slice any, written int) {
	var w *waiter
	var cell uintptr
	withSpan("another goroutine's", slice, func(s span) {
		cell = s.at(written)
		if first := waiting[cell]; first != nil {
			event{freedom: Meeting, point: point}.report(first.snapshot, cell, first.span, s)
			delete(waiting, cell)
			close(first.met)
		} else if spend(watched, point, maxPauses) {
			s.name = "one goroutine's"
			w = &waiter{snapshotOf(s, s.len), make(chan struct{})}
			waiting[cell] = w
		}
	})
	if w == nil {
		return
	}
	select {
	case <-w.met:
	case <-time.After(pause):
		safely(func() { delete(waiting, cell) })
	}
}
