package ladder

import (
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// follow sends each rung's slices on to the next, as far as that has room.
func (l *Ladder) follow() {
	entered := l.link()
	entries := 0
	for i, n := range entered {
		if n == 0 || l.joins(i, n) {
			continue
		}
		from, expected := l.origin(l.Rungs[i].Block)
		if l.Rungs[i].From == 0 {
			l.Rungs[i].From = from
		}
		if entries++; entries > 1 && l.Known.Spread {
			l.Unread = report.Skips
		} else if entries > 1 && !expected {
			l.Unread = report.ManyStarts
		}
	}
	if l.Straight = entries == 1; l.Straight {
		l.recountFirst()
	}
	switch {
	case l.Known.Spread && l.Known.Fresh > l.reached[0]:
		l.Unread, l.Straight = report.Skips, false
	case l.FromEmpty() && l.madeToo():
		l.Unread, l.Straight = report.ManyStarts, false
	}
}

// joins reports whether n slices that enter at a rung are on the ladder of those
// below: they come off the stack, or are only the collector's blocks.
func (l Ladder) joins(rung int, n int64) bool {
	r := l.Rungs[rung]
	return r.From > 0 && (r.From == l.OnStack() && !l.Known.Spread || n <= fewStrays && r.Block <= largestStray && l.reached[0] > 10*fewStrays)
}

// madeToo reports whether slices that were made with a capacity can hide among
// those that climb from nothing.
func (l Ladder) madeToo() bool {
	for capacity, made := range l.Known.Made {
		first := l.Next(capacity).Bytes
		if 50*made > l.Climbers() && slices.ContainsFunc(l.Rungs[1:], func(r report.Rung) bool { return r.Block == first }) {
			return true
		}
	}
	return false
}

// link returns for each rung the slices that came from no rung below it.
func (l *Ladder) link() (entered []int64) {
	index := map[int64]int{}
	for i, r := range l.Rungs {
		index[r.Block] = i
		entered = append(entered, r.Allocations)
	}
	l.reached = slices.Clone(entered)
	for i, r := range slices.Backward(l.Rungs) {
		var passed int64
		if next, ok := index[l.Next(r.Cap).Bytes]; ok {
			passed = min(r.Allocations, entered[next])
			entered[next] -= passed
			l.Rungs[next].From = max(l.Rungs[next].From, r.Cap)
		}
		l.Rungs[i].Ended = r.Allocations - passed
	}
	return entered
}

// origin returns the capacity that a slice had before its first block, and
// whether the source or the compiler accounts for it.
func (l Ladder) origin(block int64) (capacity int64, expected bool) {
	if l.startsEmpty(block) {
		return 0, true
	}
	for _, c := range append(slices.Clip(l.Known.Caps), l.OnStack()) {
		if c > 0 && l.Next(c).Bytes == block {
			return c, true
		}
	}
	return l.Cap(block) / 2, false
}

func (l Ladder) startsEmpty(block int64) bool {
	return slices.ContainsFunc(append([]int64{1}, l.Known.Adds...), func(add int64) bool {
		return max(l.Holding(add).Bytes, l.Next(0).Bytes) == block || block == PackedBlock && l.Holding(add).Tiny
	})
}

// First reports whether a slice that starts as is known can take this block first.
func (r Rules) First(block int64, k Known) bool {
	_, expected := Ladder{Rules: r, Known: k}.origin(block)
	return expected
}

// FromEmpty reports whether the first rung is that of a slice with no capacity.
func (l Ladder) FromEmpty() bool {
	return l.Straight && (l.Rungs[0].Block == 0 || l.startsEmpty(l.Rungs[0].Block))
}

// Hidden reports whether the rungs start where the compiler's buffer ends.
func (l Ladder) Hidden() bool {
	return l.Straight && l.OnStack() > 0 && (l.Rungs[0].Block == 0 || l.Rungs[0].From == l.OnStack())
}

// recountFirst makes up for the slices that the first rung does not show.
func (l *Ladder) recountFirst() {
	first, fresh := &l.Rungs[0], l.Known.Fresh
	var shown int64
	for _, r := range l.Rungs {
		shown += r.Ended
	}
	switch {
	case first.Packed:
		if fresh == 0 {
			fresh = max(first.Allocations*2/3, 1) // half a block for the first array, one for the second
		}
		first.Ended = max(fresh-(shown-first.Ended), 0)
	case fresh > shown && l.Known.Local && l.OnStack() > 0 && !l.Known.Spread:
		l.Rungs = slices.Insert(l.Rungs, 0, report.Rung{Cap: l.OnStack(), Ended: fresh - shown})
	}
	l.reached = make([]int64, len(l.Rungs))
	for i, r := range slices.Backward(l.Rungs) {
		l.reached[i] = r.Ended + l.passing(i)
	}
}
