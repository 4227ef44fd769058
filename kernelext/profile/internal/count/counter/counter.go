//go:build go1.21

// Package counter is built into the program that is counted. It imports next to
// nothing, so that packages of the standard library can be counted too.
//
// A write takes one slice from a len and a cap to another len and cap. A counter
// subtracts one where it was and adds one where it is. All the steps between
// cancel out, and what is left is how slices began, and how they ended.
package counter

import (
	"sync"
	"unsafe"
)

// The bounds on the memory that counting takes.
const (
	Counters    = 1 << 12
	MostRecords = 1 << 15 // a counter that would have more gives up
)

// Record is the len and cap of a slice whose element has some size. If Need is set, it needed that much room there.
type Record struct{ Size, Len, Cap, Need, NewCap int }

// counter counts for one variable, expression or loop.
type counter struct {
	mu    sync.Mutex
	times map[Record]int64
	last  Record // where the last write left its slice; not yet in times
	full  bool
}

var all [Counters]counter

// Paused is set while a benchmark's timer is off.
var Paused bool

// Size returns that of a slice's element.
func Size[S ~[]E, E any](s S) int { return int(unsafe.Sizeof(s[0])) }

// Grew counts a write to a slice, and returns its result.
func Grew[S ~[]E, T ~[]E, E any](id int, after S, before T) S {
	Wrote(id, Size(after), len(before), cap(before), len(after), cap(after))
	return after
}

// Made counts a new slice, and returns it.
func Made[S ~[]E, E any](id int, s S) S { return Grew(id, s, S(nil)) }

// Text counts a new string, and returns it.
func Text[S ~string](id int, s S) S {
	Wrote(id, 1, 0, 0, len(s), len(s))
	return s
}

// Wrote counts a write.
func Wrote(id, size, oldLen, oldCap, newLen, newCap int) {
	if Paused {
		return
	}
	c := &all[id]
	c.mu.Lock()
	if newCap != oldCap {
		c.add(Record{size, oldLen, oldCap, max(newLen, 1), newCap}, 1)
	}
	if before := (Record{Size: size, Len: oldLen, Cap: oldCap}); before != c.last {
		c.add(c.last, 1)
		c.add(before, -1)
	}
	c.last = Record{Size: size, Len: newLen, Cap: newCap}
	c.mu.Unlock()
}

// Loop counts that a loop is about to add n elements to a slice.
func Loop(id, size, length, capacity, n int) {
	if c := &all[id]; n > 0 && !Paused {
		c.mu.Lock()
		c.add(Record{Size: size, Len: length, Cap: capacity, Need: length + n}, 1)
		c.mu.Unlock()
	}
}

func (c *counter) add(r Record, times int64) {
	if c.full || r == (Record{}) {
		return
	}
	if c.times == nil {
		c.times = map[Record]int64{}
	}
	if c.times[r] += times; c.times[r] == 0 {
		delete(c.times, r)
	}
	if len(c.times) > MostRecords {
		c.times, c.full = nil, true
	}
}

// Each visits the records of every counter.
func Each(visit func(id int, r Record, times int64)) {
	for id := range all {
		c := &all[id]
		c.mu.Lock()
		c.add(c.last, 1)
		c.last = Record{}
		for r, times := range c.times {
			visit(id, r, times)
		}
		c.mu.Unlock()
	}
}
