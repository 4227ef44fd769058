//go:build go1.21

package caller

import "time"

const (
	pause     = 20 * time.Millisecond
	maxPauses = 5 // at one append, in one test
)

var waiting = map[uintptr]snapshot{} // by the cell that each has written

// meet has a goroutine that has appended in place wait a moment for another to append to the
// same cell. Any pause is a schedule that Go allows, and under a lock they never meet.
func meet(point int, slice any, written int) {
	var cell uintptr
	withSpan("another goroutine's", slice, func(s span) {
		if first, ok := waiting[s.at(written)]; ok {
			event{freedom: Meeting, point: point}.report(first, s.at(written), first.span, s)
		} else if spend(watched, point, maxPauses) {
			s.name, cell = "one goroutine's", s.at(written)
			waiting[cell] = snapshotOf(s, s.len)
		}
	})
	if cell != 0 {
		time.Sleep(pause)
		safely(func() { delete(waiting, cell) })
	}
}
