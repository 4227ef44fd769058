package sites

import (
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Lines is what each line of a module allocates, by itself or by growing a slice in a library.
type Lines map[report.Place]ladder.Blocks

// Charge returns the cost of each line.
func Charge(p *heap.Profile, x *sliceindex.Index) Lines { return linesOf(charge(p, x).spots) }

func linesOf(spots []*spot) Lines {
	lines := Lines{}
	for _, s := range spots {
		if s.direct {
			lines[s.place()] = lines[s.place()].Join(s.blocks)
		}
	}
	return lines
}

// Sum returns the cost of some lines, each counted once.
func (l Lines) Sum(places []report.Place) (sum report.Cost) {
	for _, place := range slices.Compact(slices.SortedFunc(slices.Values(places), comparePlaces)) {
		sum = sum.Plus(l[place].Total())
	}
	return sum
}
