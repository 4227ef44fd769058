package ladder

import (
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Infer reads a listed ladder from its blocks alone: the slices that took one block and
// not the next ended there. That needs all slices to climb the same rungs, from nil or from
// one of some capacities. If they do not, it returns the ladder as it is.
func (l Ladder) Infer(caps []int64) Ladder {
	if sampled := l.blocks.Sampled(l.rate); sampled != nil && sampled.Samples < MinSamples {
		l.Unread = report.FewSamples
		return l
	}
	for _, start := range slices.Concat(caps, []int64{0, l.OnStack()}) {
		if read, ok := l.from(start, l.Grow(start, 1).Cap); ok {
			read.Straight = true
			return read
		}
	}
	for _, first := range l.Rungs[:min(len(l.Rungs), 3)] { // the smallest may be the collector's
		if read, ok := l.from(first.Cap/2, first.Cap); ok {
			return read
		}
	}
	return l
}

// from reads the ladder that starts with one growth, if all but a twentieth of the bytes lie on it.
func (l Ladder) from(start, first int64) (_ Ladder, ok bool) {
	l.Rungs, l.Unread, l.Start = l.climb(start, first, l.blocks), "", start
	reached := append(l.reached(), 0)
	var explained int64
	for i, r := range l.Rungs {
		took := min(r.Allocations, reached[i])
		if r.Packed {
			took = r.Allocations
		}
		if explained += took * r.Block; l.rate > 1 {
			explained, took = explained+(r.Allocations-took)*r.Block, reached[i]
			l.Rungs[i].Sampled = Blocks{r.Block: l.blocks[r.Block]}.Sampled(l.rate)
		}
		l.Rungs[i].Ended = reached[i] - reached[i+1]
		l.ThrownAway += max(took-l.Rungs[i].Ended, 0) * r.Block
		l.growths = append(l.growths, Record{r.From, r.From, r.From + 1, r.Cap, took})
	}
	bytes := l.blocks.Total().Bytes
	l.Slices, l.ThrownAway = reached[0], min(l.ThrownAway, bytes)
	return l, 20*explained >= 19*bytes
}

// reached returns how many slices came to each rung from the start.
func (l Ladder) reached() (reached []int64) {
	if l.rate > 1 {
		return pooled(l.Rungs, l.rate)
	}
	for i, r := range l.Rungs {
		n := r.Allocations
		switch {
		case i > 0:
			n = min(n, reached[i-1])
		case r.Packed && n > 0: // a slice takes half a block for its first array, and one for its second
			n = max(n*2/3, 1, l.blocks[l.Grow(r.Cap, 1).Bytes].Allocations)
		}
		reached = append(reached, n)
	}
	return reached
}
