package ladder

import (
	"maps"
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Known is what the source or a run tells of a site's slices.
type Known struct {
	Rate   int64
	Unread report.Unread // if the source alone shows that it cannot be read
	Once   bool          // each allocation is a copy that grows no further here
	Spread bool          // an append may add any number of elements
	Caps   []int64       // capacities that slices are made with
	Adds   []int64       // how many elements the appends list
	// Fresh is the number of slices that started with no capacity, if they were counted.
	Fresh int64
}

// Ladder is a reading, with the rules that it was read by.
type Ladder struct {
	report.Ladder
	Rules
	Known Known
	// Straight is set if every slice climbed the same rungs.
	Straight bool
	// reached holds for each rung the slices that took it. That differs from
	// its allocations where they are packed or sampled.
	reached []int64
}

// Read works out how many slices ended on each rung: those that took its block
// and not the next one.
func (r Rules) Read(b Blocks, k Known) Ladder {
	l := Ladder{Rules: r, Known: k}
	l.Unread, l.Rungs = k.Unread, []report.Rung{}
	b = l.withoutStrays(b)
	for _, block := range slices.Sorted(maps.Keys(b)) {
		rung := report.Rung{Block: block, Cap: r.Cap(block), Allocations: b[block].Allocations}
		rung.Packed = block == PackedBlock && r.Packs() && !k.Once
		if rung.Cap == 0 && l.Unread == "" {
			l.Unread = report.OtherSizes
		}
		if k.Rate > 1 {
			rung.Sampled = Blocks{block: b[block]}.Sampled(k.Rate)
		}
		l.Rungs = append(l.Rungs, rung)
	}
	switch {
	case l.Unread != "" || len(l.Rungs) == 0:
	case k.Once:
		l.endAtOnce()
	case k.Rate > 1:
		l.fit(b)
	default:
		l.follow()
	}
	l.count()
	return l
}

// The allocation that starts the first collection also pays for the collector's
// channel and goroutines: a few small blocks, charged to the same line.
const (
	strays       = 4
	largestStray = 512
)

func (l Ladder) withoutStrays(b Blocks) Blocks {
	linked := map[int64]bool{}
	for block := range b {
		if c := l.Cap(block); c > 0 && b[l.Next(c).Bytes].Allocations > 0 {
			linked[block], linked[l.Next(c).Bytes] = true, true
		}
	}
	if len(linked) == 0 || !l.Known.listed() {
		return b
	}
	b = maps.Clone(b)
	maps.DeleteFunc(b, func(block int64, c report.Cost) bool {
		return !linked[block] && block <= largestStray && c.Allocations <= strays && !l.First(block, l.Known)
	})
	return b
}

func (k Known) listed() bool { return !k.Spread && !k.Once && k.Unread == "" }

func (l *Ladder) count() {
	for i := range l.Rungs {
		if l.Unread != "" {
			l.Rungs[i].Ended, l.Rungs[i].From = 0, 0
		}
		l.Slices += l.Rungs[i].Ended
	}
}

func (l *Ladder) endAtOnce() {
	for i, r := range l.Rungs {
		l.Rungs[i].Ended, l.Rungs[i].From = r.Allocations, r.Cap-1
		l.reached = append(l.reached, r.Allocations)
	}
}

// follow sends each rung's slices on to the next, as far as that has room.
func (l *Ladder) follow() {
	entered := l.link()
	entries := 0
	for i, n := range entered {
		if n == 0 || i > 0 && n <= strays && l.Rungs[i].From > 0 && l.Rungs[i].Block <= largestStray && l.reached[0] > 10*strays {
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
	if l.Known.Spread && l.Known.Fresh > l.reached[0] {
		l.Unread, l.Straight = report.Skips, false
	}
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
	passed := first.Allocations - first.Ended
	switch {
	case first.Packed:
		if fresh == 0 {
			fresh = first.Allocations * 2 / 3 // half a block for the first array, one for the second
		}
		l.reached[0] = max(fresh, passed, 1)
		first.Ended = l.reached[0] - passed
	case l.Hidden() && fresh > first.Allocations:
		l.Rungs = slices.Insert(l.Rungs, 0, report.Rung{Cap: l.OnStack(), Ended: fresh - first.Allocations})
		l.reached = slices.Insert(l.reached, 0, fresh)
	}
}

// ThrownAway returns the bytes of the blocks that were outgrown, given those of all.
func (l Ladder) ThrownAway(bytes int64) int64 {
	var all, kept float64
	for i, r := range l.Rungs {
		if l.Unread != "" {
			return 0
		}
		n := r.Allocations
		if l.Known.Rate > 1 {
			n = l.reached[i]
		}
		all, kept = all+float64(n*r.Block), kept+float64(min(r.Ended, n)*r.Block)
	}
	if all == 0 {
		return 0
	}
	return int64((all-kept)*(float64(bytes)/all) + 0.5)
}
