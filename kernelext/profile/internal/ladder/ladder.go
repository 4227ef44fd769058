// Package ladder tells where the slices of a site ended, and has sim price other ways to grow them.
//
// A run counts that ([Ladder.Count]). A saved profile has only the sizes of the
// blocks, from which it can often be inferred ([Ladder.Infer]).
package ladder

import (
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Ladder is the blocks that a site's slices took, and what is known of their lengths.
type Ladder struct {
	report.Ladder
	Rules
	ThrownAway int64
	// Start is the largest capacity that slices arrive with. If Straight is set, all do.
	Start    int64
	Straight bool
	// Counted is the lengths that a run counted, the shortest first. Unless Exact is set,
	// slices were emptied and filled again, and it has the longest.
	Counted []report.Count
	Exact   bool

	blocks  Blocks
	growths []Record
}

// Record is something that slices did some times: they grew from Len and Cap to NewCap, since
// they needed room for Need. With no Need, they ended with Len and Cap, or began so if Times is negative.
type Record struct {
	Len, Cap, Need, NewCap int64
	Times                  int64
}

// List returns a ladder that has only the blocks, for some reason or until more is known.
func (r Rules) List(b Blocks, why report.Unread) Ladder {
	l := Ladder{Rules: r, blocks: b}
	l.Unread, l.Rungs = why, xslices.Map(b.Sizes(), l.rung)
	return l
}

func (l Ladder) rung(block int64) report.Rung {
	return report.Rung{Block: block, Cap: l.Cap(block), Allocations: l.blocks[block].Allocations,
		Packed: block == PackedBlock && l.Grow(0, 1).Tiny, Sampled: Blocks{block: l.blocks[block]}.Sampled(l.Rate)}
}

// Once reads a listed ladder whose slices each take one block.
func (l Ladder) Once() Ladder {
	for i, rung := range l.Rungs {
		l.Rungs[i].From, l.Rungs[i].Ended = rung.Cap-1, rung.Allocations
	}
	l.Slices = l.blocks.Total().Allocations
	return l
}
