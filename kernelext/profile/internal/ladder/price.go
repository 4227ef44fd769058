package ladder

import (
	"cmp"
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// A Guess places the lengths that were not counted: 0 is the shortest that ends on each rung, 1 the longest.
type Guess float64

// The guesses that give a prediction and its bounds.
const (
	Shortest Guess = 0
	Middle   Guess = 0.5
	Longest  Guess = 1
)

// Lengths returns those that were counted, or else a guess. The shortest are first.
func (l Ladder) Lengths(g Guess) (lengths []report.Count) {
	if l.Counted != nil {
		return l.Counted
	}
	for _, r := range l.Rungs {
		if r.Ended > 0 {
			lengths = append(lengths, report.Count{Len: r.From + 1 + int64(g*Guess(r.Cap-r.From-1)), Slices: r.Ended})
		}
	}
	return lengths
}

// Replay has sim grow a site's slices to their lengths in other ways.
type Replay struct {
	Ladder
	lengths []report.Count
	// Batch is how many elements a write added on average when it grew a slice.
	Batch int64
	// returned is set if the slices leave the compiler's buffer on the stack once they are edited.
	returned bool
}

// Replay prepares one. Returned says whether the slices leave their function.
func (l Ladder) Replay(g Guess, returned bool) Replay {
	var added, times int64
	for _, growth := range l.growths {
		added, times = added+growth.Times*(growth.Need-growth.Len), times+growth.Times
	}
	return Replay{l, l.Lengths(g), max(added/max(times, 1), 1), returned}
}

// upTo returns the cost of the growth that stays as it is, until slices have a capacity.
func (r Replay) upTo(capacity int64) (c report.Cost) {
	for _, g := range r.growths {
		onStack := !r.returned && r.blocks[r.BlockOf(g.NewCap)].Allocations == 0
		if g.Cap < capacity && !onStack {
			c = c.Plus(r.Making(g.Times, g.NewCap))
		}
	}
	return c
}

// growing returns the cost of growing some slices from a capacity to their length.
func (r Replay) growing(capacity int64, to report.Count, policy sim.Policy) (c report.Cost) {
	if to.Len <= capacity {
		return c
	}
	w := sim.Workload{N: to.Len, Cap: capacity, Policy: policy}
	if policy.IsGo() {
		w.Batch, w.Via = r.Batch, r.via()
	}
	growth, _ := r.Target.Growth(r.Elem, w) // the program has reached that length
	for _, step := range growth.Steps {
		c = c.Plus(r.Making(to.Slices, step.Cap))
	}
	return c
}

// Skipping prices giving each slice that outgrows one capacity another at once.
func (r Replay) Skipping(from, to int64) report.Cost {
	c := r.upTo(from)
	for _, length := range r.lengths {
		if length.Len > from {
			c = c.Plus(r.Making(length.Slices, to)).Plus(r.growing(to, length, sim.Policy{}))
		}
	}
	return c
}

// Switching prices another policy of growth from a capacity on.
func (r Replay) Switching(from int64, policy sim.Policy) report.Cost {
	c := r.upTo(from)
	for _, length := range r.lengths {
		c = c.Plus(r.growing(from, length, policy))
	}
	return c
}

// Reserving prices some calls of slices.Grow, or else of make. Appends after them may
// outgrow that room, so each is matched with a length: the largest with the longest.
func (r Replay) Reserving(reserves []Record, byMake bool) (c report.Cost) {
	lengths, before := slices.Clone(r.lengths), r.Start
	largestFirst := func(a, b Record) int { return cmp.Compare(b.Need, a.Need) }
	for _, room := range slices.SortedFunc(slices.Values(reserves), largestFirst) {
		capacity := max(room.Cap, room.Need)
		if before = max(before, room.Cap); room.Need > room.Cap {
			if !byMake {
				capacity = r.Grow(room.Cap, room.Need-room.Cap).Cap
			}
			c = c.Plus(r.Making(room.Times, capacity))
		}
		for left := room.Times; left > 0 && len(lengths) > 0; {
			longest := &lengths[len(lengths)-1]
			n := min(left, longest.Slices)
			c = c.Plus(r.growing(capacity, report.Count{Len: longest.Len, Slices: n}, sim.Policy{}))
			if left, longest.Slices = left-n, longest.Slices-n; longest.Slices == 0 {
				lengths = lengths[:len(lengths)-1]
			}
		}
	}
	for _, length := range lengths {
		c = c.Plus(r.growing(before, length, sim.Policy{}))
	}
	return c.Plus(r.upTo(before))
}

// Exactly prices one array of the right length for each slice.
func (r Replay) Exactly() (c report.Cost) {
	for _, length := range r.lengths {
		c = c.Plus(r.Making(length.Slices, length.Len))
	}
	return c
}
