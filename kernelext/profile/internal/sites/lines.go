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
func Charge(p *heap.Profile, x *sliceindex.Index) Lines { return charge(p, x).lines() }

func (c *charger) lines() Lines {
	lines := Lines{}
	for _, s := range c.spots {
		if !s.direct {
			continue
		}
		if lines[s.place()] == nil {
			lines[s.place()] = ladder.Blocks{}
		}
		lines[s.place()].Join(s.blocks)
	}
	return lines
}

// Sum returns the cost of some lines, each counted once.
func (l Lines) Sum(places []report.Place) (sum report.Cost) {
	for i, place := range places {
		if slices.Index(places, place) == i {
			sum = sum.Plus(l[place].Total())
		}
	}
	return sum
}

// Making returns what a start with a constant capacity costs: nothing if it is on the stack.
func (l Lines) Making(o sliceindex.Origin, r ladder.Rules) report.Cost {
	return l[o.File.Place(o.Value.Pos())][r.BlockOf(o.Cap)]
}
