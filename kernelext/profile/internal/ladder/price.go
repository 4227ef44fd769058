package ladder

import (
	"cmp"
	"math"
	"slices"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// The methods that price a change need a Straight ladder.

// Climbers returns the number of slices on the first rung.
func (l Ladder) Climbers() int64 { return l.reached[0] }

// took returns how many blocks a rung took. Samples tell that only together with the other rungs.
func (l Ladder) took(rung int) int64 {
	if l.Known.Rate > 1 {
		return l.reached[rung]
	}
	return l.Rungs[rung].Allocations
}

// Above returns the cost of the rungs past a capacity.
func (l Ladder) Above(capacity int64) (c report.Cost) {
	for i, r := range l.Rungs {
		if r.Cap > capacity {
			c = c.Plus(blocks(l.took(i), r.Block))
		}
	}
	return c
}

// UpTo returns the cost of the other rungs.
func (l Ladder) UpTo(capacity int64) report.Cost { return l.Above(0).Minus(l.Above(capacity)) }

// Outgrowing returns the number of slices that outgrew a capacity.
func (l Ladder) Outgrowing(capacity int64) int64 {
	if i := slices.IndexFunc(l.Rungs, func(r report.Rung) bool { return r.Cap > capacity }); i >= 0 {
		return l.reached[i]
	}
	return 0
}

// Within returns the share of the slices that ended within a capacity.
func (l Ladder) Within(capacity int64) float64 {
	return 1 - float64(l.Outgrowing(capacity))/float64(max(l.Climbers(), 1))
}

// StartingAt prices giving that many slices a rung's capacity at once. The
// others still climb.
func (l Ladder) StartingAt(capacity, slices int64) report.Cost {
	above, below := l.Above(capacity), l.UpTo(capacity)
	others := max(0, 1-float64(slices)/float64(max(l.Climbers(), 1)))
	return l.Making(slices, capacity).Plus(above).Plus(report.Cost{
		Allocations: int64(others * float64(below.Allocations)), Bytes: int64(others * float64(below.Bytes))})
}

// Starts prices that for each rung. The compiler's buffer and a block may have one capacity.
func (l Ladder) Starts(n int64) []report.Start {
	return slices.Compact(xslices.Map(l.Rungs, func(r report.Rung) report.Start { return report.Start{Cap: r.Cap, Cost: l.StartingAt(r.Cap, n)} }))
}

// A Guess places the lengths that a profile does not hold: 0 is the shortest
// that ends on each rung, 1 the longest.
type Guess float64

// The guesses that give a prediction and its bounds.
const (
	Shortest Guess = 0
	Middle   Guess = 0.5
	Longest  Guess = 1
)

func (g Guess) length(r report.Rung) int64 {
	return r.From + 1 + int64(float64(g)*float64(r.Cap-r.From-1))
}

// Exact prices one array of the right length for each slice, or of the limit if it has one.
func (l Ladder) Exact(limit int64, g Guess) (c report.Cost) {
	for _, r := range l.Rungs {
		first := min(g.length(r), cmp.Or(limit, r.Cap))
		c = c.Plus(l.Making(r.Ended, first)).Plus(l.climbing(r.Ended, first, g.length(r)))
	}
	return c
}

// Beyond prices the growth of the slices that outgrow a capacity, if they start at it.
func (l Ladder) Beyond(capacity int64, g Guess) (c report.Cost) {
	for _, r := range l.Rungs {
		c = c.Plus(l.climbing(r.Ended, capacity, g.length(r)))
	}
	return c
}

// climbing prices the steps of so many slices from a capacity up to a length.
func (r Rules) climbing(slices, capacity, length int64) (c report.Cost) {
	for ; 0 < capacity && capacity < length; capacity = r.Next(capacity).Cap {
		c = c.Plus(blocks(slices, r.Next(capacity).Bytes))
	}
	return c
}

// A Builder of at least LongBuilder bytes can be made to keep one part in Ahead of its length free.
const (
	LongBuilder = 4096
	Ahead       = 16
)

// GrowingAhead prices that, for the counted lengths or else for a guess.
func (l Ladder) GrowingAhead(lengths map[int64]int64, g Guess) (c report.Cost) {
	long := slices.IndexFunc(l.Rungs, func(r report.Rung) bool { return r.Cap >= LongBuilder })
	if long < 0 {
		return l.Above(0)
	}
	if lengths == nil {
		lengths = map[int64]int64{}
		for _, r := range l.Rungs {
			lengths[g.length(r)] += r.Ended
		}
	}
	for length, n := range lengths {
		for have := l.Rungs[long].Cap; have > 0 && length+length/Ahead > have && length > l.Rungs[long].From; {
			step := l.Holding(2*have + have/(Ahead+1))
			c, have = c.Plus(blocks(n, step.Bytes)), step.Cap
		}
	}
	return c.Plus(l.UpTo(l.Rungs[long].Cap))
}

// LongCaps returns the capacities that the slices would outgrow, from the first
// at which a growth differs from append's.
func (l Ladder) LongCaps(grow Growth) (caps []int64) {
	longest := l.Rungs[len(l.Rungs)-1].Cap
	for c := l.Rungs[0].From; c < longest && grow(c).Cap > c; c = grow(c).Cap {
		if len(caps) > 0 || grow(c).Cap != l.Next(c).Cap {
			caps = append(caps, c)
		}
	}
	return caps
}

// Doubling prices another growth for long slices. outgrew holds how many got
// longer than each of the [Ladder.LongCaps]; if it is nil, that is guessed.
func (l Ladder) Doubling(grow Growth, outgrew map[int64]int64, g Guess) report.Cost {
	c := l.Above(0)
	for i, capacity := range l.LongCaps(grow) {
		if i == 0 {
			c = l.UpTo(capacity)
		}
		c = c.Plus(blocks(l.longerThan(capacity, outgrew, g), grow(capacity).Bytes))
	}
	return c
}

func (l Ladder) longerThan(capacity int64, outgrew map[int64]int64, g Guess) int64 {
	for i, r := range l.Rungs {
		if r.Cap <= capacity {
			continue
		}
		least, most := l.passing(i), l.reached[i]
		switch {
		case r.From >= capacity:
			return most
		case outgrew != nil: // a slice that is emptied and filled again is counted each time
			return min(max(outgrew[capacity], least), most)
		case g == Middle:
			g = Guess(r.Cap-capacity) / Guess(r.Cap-r.From)
		}
		return least + int64(math.Round(float64(g)*float64(most-least)))
	}
	return 0
}

// Filling prices slices of the counted lengths that start at a capacity and
// grow a little at a time or, at the Shortest, in one step.
func (r Rules) Filling(capacity int64, lengths map[int64]int64, g Guess) (c report.Cost) {
	for length, slices := range lengths {
		growth := r.climbing(slices, capacity, length)
		if g == Shortest && length > r.Next(capacity).Cap {
			growth = blocks(slices, r.Holding(length).Bytes)
		}
		c = c.Plus(r.Making(slices, capacity)).Plus(growth)
	}
	return c
}

// Extending prices making room for a length in that many slices of a capacity.
func (r Rules) Extending(slices, capacity, length int64) report.Cost {
	if length <= capacity {
		return report.Cost{}
	}
	return r.Making(slices, r.grow(capacity, length-capacity).Cap)
}
