package sites

import (
	"cmp"
	"maps"
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// usage is blocks that were allocated, and how much of them is alive.
type usage struct {
	ladder.Blocks
	inUse report.Cost
}

func (u usage) count(s heap.Sample) usage {
	return usage{u.Add(s.Block, s.Cost), u.inUse.Plus(s.InUse)}
}

func (u usage) join(other usage) usage {
	for block, c := range other.Blocks {
		u.Blocks = u.Add(block, c)
	}
	return usage{u.Blocks, u.inUse.Plus(other.inUse)}
}

// usageBy divides a usage among ops, lines or kinds.
type usageBy[K comparable] map[K]usage

func (m usageBy[K]) count(key K, s heap.Sample) { m[key] = m[key].count(s) }

func (m usageBy[K]) join(key K, u usage) { m[key] = m[key].join(u) }

type byLine = usageBy[*sliceindex.Line]

// costliestFirst returns the lines, those with the most bytes first.
func costliestFirst(m byLine) []*sliceindex.Line {
	return slices.SortedFunc(maps.Keys(m), func(a, b *sliceindex.Line) int {
		return cmp.Or(cmp.Compare(m[b].Total().Bytes, m[a].Total().Bytes), comparePlaces(a.Place, b.Place))
	})
}

func comparePlaces(a, b report.Place) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) }
