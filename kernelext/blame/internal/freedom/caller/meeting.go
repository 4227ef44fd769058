//go:build go1.21

package caller

import (
	"reflect"
	"time"
)

// Meeting calls from two goroutines at once. One that has appended in place waits a
// moment for another to append to the same cell. Any pause is a schedule that Go
// allows, and under a lock they never meet.
var Meeting = &Freedom{Name: "meeting", NeedsRoom: true, Cures: []string{"shared-append"}}

const (
	pause     = 20 * time.Millisecond
	maxPauses = 5 // at one append, in one test
)

type waiter struct {
	snapshot
	met chan struct{}
}

var waiting = map[uintptr]*waiter{} // by the cell that each has written

// Meet is called with the result of an append, and the slice that was appended to.
func Meet[S ~[]E, E any](door int, result, base S) S {
	if len(result) <= len(base) || len(result) > cap(base) || !Meeting.isOn(door) || &result[0] != &base[:1][0] {
		return result
	}
	if s, ok := spanOf("another goroutine's", reflect.ValueOf(result)); ok && passed[door].Add(1) <= maxPassed && !isTestGoroutine() {
		meet(door, s, len(base))
	}
	return result
}

func meet(door int, s span, written int) {
	var w *waiter
	cell := s.at(written)
	safely(func() {
		if first := waiting[cell]; first != nil {
			Meeting.report(sighting{door: door, byStack: true}, first.snapshot, cell, first.of, s)
			delete(waiting, cell)
			close(first.met)
		} else if watched[door].Add(1) <= maxPauses {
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
