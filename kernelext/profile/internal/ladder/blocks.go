package ladder

import (
	"maps"
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Blocks is the cost of a site by size of block.
type Blocks map[int64]report.Cost

// Add counts a cost under its size of block. Like append, it returns the result.
func (b Blocks) Add(block int64, c report.Cost) Blocks {
	if b == nil {
		b = Blocks{}
	}
	b[block] = b[block].Plus(c)
	return b
}

// Sizes returns the sizes of block, the smallest first.
func (b Blocks) Sizes() []int64 { return slices.Sorted(maps.Keys(b)) }

// Only reports whether all the blocks are of this size.
func (b Blocks) Only(size int64) bool { return len(b) == 1 && b[size].Allocations > 0 }

// Total sums all sizes.
func (b Blocks) Total() (total report.Cost) {
	for _, c := range b {
		total = total.Plus(c)
	}
	return total
}
