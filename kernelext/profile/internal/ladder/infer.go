package ladder

import (
	"slices"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Infer reads a listed ladder from its blocks alone: the slices that took one block and
// not the next ended there. That needs all slices to climb the same rungs, from nil or from
// one of some capacities. If they do not, it returns the ladder as it is.
func (l Ladder) Infer(caps []int64) Ladder {
	if sampled := l.blocks.Sampled(l.Rate); sampled != nil && sampled.Samples < MinSamples {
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
	l.Rungs, l.Unread, l.Start = xslices.Map(l.climb(first, slices.Max(l.blocks.Sizes())), l.rung), "", start
	reached, bytes := l.reached(), l.blocks.Total().Bytes
	var explained int64
	for i, r := range l.Rungs {
		took := reached[i]
		if r.Packed {
			took = r.Allocations
		}
		if explained += took * r.Block; l.Rate > 1 { // samples cannot show that some slices came from elsewhere
			explained += (r.Allocations - took) * r.Block
		}
		l.Rungs[i].From, l.Rungs[i].Ended = start, reached[i]-reached[i+1]
		l.ThrownAway += max(took-l.Rungs[i].Ended, 0) * r.Block
		l.growths = append(l.growths, Record{start, start, start + 1, r.Cap, took})
		start = r.Cap
	}
	l.Slices, l.ThrownAway = reached[0], min(l.ThrownAway, bytes)
	return l, 20*explained >= 19*bytes
}

// reached returns how many slices came to each rung from the start, and then 0.
func (l Ladder) reached() []int64 {
	// One sample of a small block stands for thousands of slices, so a rung with few goes by the one above.
	const steady = 8
	reached := make([]int64, len(l.Rungs)+1)
	for i, r := range slices.Backward(l.Rungs) {
		switch {
		case r.Sampled != nil && r.Sampled.Samples < steady && reached[i+1] > 0:
			reached[i] = reached[i+1]
		case r.Packed: // a slice takes half a block for its first array, and one for its second
			reached[i] = max((2*r.Allocations+2)/3, min(reached[i+1], r.Allocations))
		case r.Sampled != nil:
			reached[i] = max(r.Allocations, reached[i+1])
		default:
			reached[i] = r.Allocations
		}
	}
	for i := range l.Rungs { // any more than on the rung below came from elsewhere
		reached[i+1] = min(reached[i+1], reached[i])
	}
	return reached
}
