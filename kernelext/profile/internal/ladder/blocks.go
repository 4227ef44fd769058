package ladder

import (
	"maps"
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Blocks is the cost of a site by size of block.
type Blocks map[int64]report.Cost

// Add counts a cost under its size of block.
func (b Blocks) Add(block int64, c report.Cost) { b[block] = b[block].Plus(c) }

// Join adds other's blocks to b.
func (b Blocks) Join(other Blocks) {
	for block, c := range other {
		b.Add(block, c)
	}
}

// Smallest returns the least size of block, of which there must be one.
func (b Blocks) Smallest() int64 { return slices.Min(slices.Collect(maps.Keys(b))) }

// Total sums all sizes.
func (b Blocks) Total() (total report.Cost) {
	for _, c := range b {
		total = total.Plus(c)
	}
	return total
}

// An allocation that sets off a collection also pays for what the collector
// needs to start or to wait: a few small blocks, charged to the same line.
const (
	Strays       = 4
	largestStray = 512
	WaiterBlock  = 112 // the commonest of them
)

// WithoutStrays returns the blocks less those few that are on no ladder.
func (r Rules) WithoutStrays(b Blocks, k Known) Blocks {
	linked := map[int64]bool{}
	for block := range b {
		if c := r.Cap(block); c > 0 && b[r.Next(c).Bytes].Allocations > 0 {
			linked[block], linked[r.Next(c).Bytes] = true, true
		}
	}
	climbs := len(linked) > 0 && !k.Spread && !k.Once && k.Unread == ""
	b = maps.Clone(b)
	maps.DeleteFunc(b, func(block int64, c report.Cost) bool {
		impossible := block == WaiterBlock && r.Elem.Size > 0 && r.Cap(block) == 0 && len(b) > 1
		return c.Allocations <= Strays && (impossible || climbs && !linked[block] && block <= largestStray && !r.First(block, k))
	})
	return b
}
