package advice

import (
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/edit"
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
func (p *Plan) starters() (writes []*sliceindex.Write) {
	for _, w := range p.Var.Writes {
		first := p.ByWrite[w][p.Ladder.Rungs[0].Block].Allocations > 0
		if p.startsAt(w) || p.fresh() == 0 && first || p.counted == nil && (p.Read.Hidden() || p.Sampled != nil) {
			writes = append(writes, w)
		}
	}
	return writes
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
func guard(writes []*sliceindex.Write, at func(*sliceindex.Write) ([]edit.Edit, bool)) (all []edit.Edit, ok bool) {
	for _, w := range writes {
		edits, ok := at(w)
		if !ok {
			return nil, false
		}
		all = append(all, edits...)
	}
	return all, 0 < len(writes) && len(writes) <= mostGuards
}

func (p *Plan) startAtAppend(capacity int64) (c change, ok bool) {
	if !p.Read.Straight || p.Read.Known.Spread || p.empties(p.Read) == 0 {
		return c, false
	}
	c.price = func(l ladder.Ladder, _ ladder.Guess) report.Cost { return l.StartingAt(capacity, p.empties(l)) }
	c.edits, ok = guard(p.starters(), func(w *sliceindex.Write) ([]edit.Edit, bool) {
		return room.Start(w, fmt.Sprint(capacity), p.comment(capacity, p.Read.Within(capacity)))
	})
	return c, ok
}

// skipAhead is for slices that are made with a constant capacity. The code may rely
// on that, so it stays, and a slice that outgrows it skips the next rungs.
func (p *Plan) skipAhead(capacity int64) (c change, ok bool) {
	if !p.Read.Straight || p.Read.Known.Spread || p.fresh() > 0 || !slices.Contains(p.Read.Known.Caps, p.Ladder.Rungs[0].From) {
		return c, false
	}
	c.price = func(l ladder.Ladder, _ ladder.Guess) report.Cost { return l.StartingAt(capacity, l.Climbers()) }
	c.edits, ok = guard(p.starters(), func(w *sliceindex.Write) ([]edit.Edit, bool) {
		x, typ := w.File.Text(w.Target), w.File.Spell(w.Type, w.Call.Pos())
		edits, ok := room.BeforeAppend(w, room.When(room.IsFullAt(w, p.Ladder.Rungs[0].From),
			p.comment(capacity, p.Read.Within(capacity)), fmt.Sprintf("%s = append(make(%s, 0, %d), %[1]s...)", x, typ, capacity))...)
		return edits, ok && typ != ""
	})
	return c, ok
}
