package advice

import (
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/room"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// guardable reports whether each write that was seen can have a statement put before it.
func (p *Plan) guardable() bool {
	return !slices.ContainsFunc(p.Seen, func(w *sliceindex.Write) bool { return w.Statement() == nil })
}

// starters returns the writes at which slices take their first block.
func (p *Plan) starters() []*sliceindex.Write {
	return xslices.Filter(p.Var.Writes, func(w *sliceindex.Write) bool {
		first := p.ByWrite[w][p.Ladder.Rungs[0].Block].Allocations > 0
		return p.startsAt(w) || p.fresh() == 0 && first || p.counted == nil && (p.Read.Hidden() || p.Sampled != nil)
	})
}

// empties returns the number of slices that start with no capacity, or 0 if that is unknown.
func (p *Plan) empties(l ladder.Ladder) int64 {
	switch {
	case p.counted != nil:
		return p.fresh()
	case l.FromEmpty():
		return l.Climbers()
	case l.Hidden() && p.Var.Local != nil && len(p.Var.Returns) > 0:
		return l.Climbers() + p.moved().Allocations
	}
	return 0
}

// guard makes an edit at each of a few writes.
func guard(writes []*sliceindex.Write, at func(*sliceindex.Write) ([]edit.Edit, bool)) ([]edit.Edit, bool) {
	edits, ok := room.AtEach(writes, at)
	return edits, ok && len(writes) <= mostGuards
}

// startAt gives a capacity to the slices that are full at another, at some writes.
func startAt(writes []*sliceindex.Write, full, capacity int64, comment string) ([]edit.Edit, bool) {
	return guard(writes, func(w *sliceindex.Write) ([]edit.Edit, bool) {
		return room.Start(w, full, fmt.Sprint(capacity), comment)
	})
}

// startAtAppend starts a slice at its first append. One that is made with a constant
// capacity keeps that, since the code may rely on it, and skips the rungs after it.
func (p *Plan) startAtAppend(capacity int64) (c change, ok bool) {
	if !p.Read.Straight || p.Read.Known.Spread {
		return c, false
	}
	full, starting := int64(0), p.empties
	if p.empties(p.Read) == 0 {
		if full, starting = p.Ladder.Rungs[0].From, ladder.Ladder.Climbers; !slices.Contains(p.Read.Known.Caps, full) {
			return c, false
		}
	}
	c.price = func(l ladder.Ladder, _ ladder.Guess) report.Cost { return l.StartingAt(capacity, starting(l)) }
	c.edits, ok = startAt(p.starters(), full, capacity, comment(capacity, p.Read.Within(capacity)))
	return c, ok
}

// skips is for slices of which some stay short, and the others all get much longer.
// Those skip the rungs on which none ended.
func (p *Plan) skips() (changes []change) {
	if !p.Read.Straight || p.Read.Known.Spread || p.Sampled != nil {
		return nil
	}
	rungs, first := p.Ladder.Rungs, 0 // the first rung above one where slices ended
	for i, r := range rungs {
		if first > 0 && i > first && p.maySuit(r.Cap) {
			from := rungs[first]
			c := change{Advice: report.Advice{Action: report.StartAt, Cap: r.Cap, Past: from.From}, guess: true}
			c.price = func(l ladder.Ladder, _ ladder.Guess) report.Cost {
				return l.UpTo(from.From).Plus(l.Making(from.Allocations, r.Cap)).Plus(l.Above(r.Cap)).Plus(p.offTheStack(l))
			}
			writes := slices.DeleteFunc(slices.Clone(p.Seen), func(w *sliceindex.Write) bool { return p.ByWrite[w][from.Block].Allocations == 0 })
			if edits, ok := startAt(writes, from.From, r.Cap, fmt.Sprintf("// When profiled, all that outgrew %d also outgrew %d.", from.From, r.From)); ok {
				c.edits = edits
				changes = append(changes, c)
			}
		}
		if r.Ended > 0 {
			first = i + 1
		}
	}
	return changes
}
