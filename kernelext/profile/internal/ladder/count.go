package ladder

import (
	"cmp"
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// Count reads a listed ladder from the records of a counting run. It is not ok if
// they do not account for the blocks, as when that run did other work.
func (l Ladder) Count(records []Record) (_ Ladder, ok bool) {
	var states []Record
	left := map[int64]int64{} // by capacity: the slices that grew to it, less those that grew from it
	for _, r := range records {
		if r.Need > 0 {
			l.growths = append(l.growths, r)
		} else {
			states, left[r.Cap] = append(states, r), left[r.Cap]+r.Times
		}
	}
	if !l.growthsMatchBlocks() {
		return l, false
	}
	starts := 0
	for capacity, n := range left {
		if n < 0 {
			starts, l.Start = starts+1, max(l.Start, capacity)
		}
	}
	l.Unread, l.Straight, l.Rungs = "", starts == 1, slices.Clone(l.Rungs)
	l.noteEnds(states, left)
	from := map[int64]int64{} // by block: the least capacity that was outgrown for it
	for _, g := range l.growths {
		block := l.BlockOf(g.NewCap)
		if least, known := from[block]; !known || g.Cap < least {
			from[block] = g.Cap
		}
	}
	for i, rung := range l.Rungs {
		l.Rungs[i].From = from[rung.Block]
		l.ThrownAway += max(rung.Allocations-rung.Ended, 0) * rung.Block
	}
	return l, true
}

// growthsMatchBlocks allows for a tenth. It leaves out small arrays, which are on the stack in one run or the other.
func (l Ladder) growthsMatchBlocks() bool {
	var counted, measured int64
	for _, g := range l.growths {
		if block := l.BlockOf(g.NewCap); block > sim.StackBuffer {
			counted += g.Times * block
		}
	}
	for block, c := range l.blocks {
		if block > sim.StackBuffer {
			measured += c.Bytes
		}
	}
	return len(l.growths) > 0 && 10*max(counted-measured, measured-counted) <= measured
}

// noteEnds takes for each capacity the longest of the lengths that slices stopped at. There are
// more of those than slices if one was emptied and filled again.
func (l *Ladder) noteEnds(states []Record, left map[int64]int64) {
	slices.SortFunc(states, func(a, b Record) int { return cmp.Compare(b.Len, a.Len) })
	l.Exact = true
	for _, s := range states {
		// A slice that did not grow here has no rung.
		if s.Times <= 0 || s.Cap == l.Start && l.Straight {
			continue
		}
		n := min(s.Times, left[s.Cap])
		if l.Exact = l.Exact && n == s.Times; n <= 0 {
			continue
		}
		left[s.Cap], l.Slices = left[s.Cap]-n, l.Slices+n
		l.Counted = append(l.Counted, report.Count{Len: s.Len, Slices: n})
		l.rungOf(s.Cap).Ended += n
	}
	slices.Reverse(l.Counted)
}

// rungOf returns the rung of a capacity. One that has no block is the compiler's buffer on the stack.
func (l *Ladder) rungOf(capacity int64) *report.Rung {
	block := l.BlockOf(capacity)
	if block <= sim.StackBuffer && l.blocks[block].Allocations == 0 {
		block, capacity = 0, max(capacity, l.OnStack())
	}
	i, found := slices.BinarySearchFunc(l.Rungs, block, func(r report.Rung, b int64) int {
		return cmp.Compare(r.Block, b)
	})
	if !found {
		l.Rungs = slices.Insert(l.Rungs, i, report.Rung{Block: block, Cap: capacity})
	}
	return &l.Rungs[i]
}
