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
	// Doubt is why it may not be readable. It is read all the same if it plainly climbs.
	Doubt  report.Unread
	Once   bool            // each allocation is a copy that grows no further here
	Spread bool            // an append may add any number of elements
	Caps   []int64         // capacities that slices are made with
	Made   map[int64]int64 // how many were seen to be made with each of them
	Local  bool            // it is a function's own, so it may start on the stack
	Adds   []int64         // how many elements the appends list
	// Fresh is the number of slices that started with no capacity, if they were counted.
	Fresh int64
	// Ended is how many slices ended with each capacity, if they were counted.
	Ended map[int64]int64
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
	if b = r.WithoutStrays(b, k); k.Doubt != "" && k.Unread == "" && !k.Once {
		return r.readDoubted(b, k)
	}
	for _, block := range slices.Sorted(maps.Keys(b)) {
		rung := report.Rung{Block: block, Cap: r.Cap(block), Allocations: b[block].Allocations}
		rung.Packed = block == PackedBlock && r.Next(0).Tiny && !k.Once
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
		l.endAsCounted()
	}
	l.count()
	return l
}

// readDoubted reads the blocks if all but a twentieth of their bytes lie on one ladder of several rungs.
func (r Rules) readDoubted(b Blocks, k Known) Ladder {
	doubt, chain := k.Doubt, r.chain(b)
	if k.Doubt = ""; len(chain) >= 3 && 20*chain.Total().Bytes >= 19*b.Total().Bytes {
		if l := r.Read(chain, k); l.Unread == "" {
			return l
		}
	}
	k.Unread = doubt
	return r.Read(b, k)
}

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

// endAsCounted goes by the count where the blocks alone do not tell, if it accounts for them.
func (l *Ladder) endAsCounted() {
	if l.Unread != report.Skips || len(l.Known.Ended) == 0 {
		return
	}
	rungs := slices.Clone(l.Rungs)
	for i := range rungs {
		rungs[i].Ended, rungs[i].From = 0, rungs[i].Cap/2
	}
	for capacity, n := range l.Known.Ended {
		block := l.Holding(capacity)
		i := slices.IndexFunc(rungs, func(r report.Rung) bool { return r.Block == block.Bytes || r.Packed && block.Tiny })
		switch {
		case capacity == 0:
		case i < 0 || n > rungs[i].Allocations && !rungs[i].Packed:
			return // they grew on other lines too
		default:
			rungs[i].Ended += n
		}
	}
	l.Rungs, l.Unread = rungs, ""
}

// ThrownAway returns the bytes of the blocks that were outgrown, given those of all.
func (l Ladder) ThrownAway(bytes int64) int64 {
	if l.Unread != "" {
		return 0
	}
	var kept int64
	for i, r := range l.Rungs {
		kept += min(r.Ended, l.took(i)) * r.Block
	}
	all := l.Above(0).Bytes
	return int64(float64(all-kept)*(float64(bytes)/float64(max(all, 1))) + 0.5)
}
