package advice

import (
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/source"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// guardable reports whether each write that was seen can have a statement put before it.
func (p *Plan) guardable() bool {
	return !slices.ContainsFunc(p.Seen, func(w *source.Write) bool { return w.Statement() == nil })
}

// starters returns the writes at which slices get their first array.
func (p *Plan) starters() (writes []*source.Write) {
	for i, w := range p.Var.Writes {
		first := p.ByWrite[w][p.Ladder.Rungs[0].Block].Allocations > 0
		if p.counted[fresh][int64(i)] > 0 || p.counted == nil && (first || p.Read.Hidden() || p.Sampled != nil) {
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

func (p *Plan) startAtAppend(capacity int64) (c change, ok bool) {
	if !p.Read.Straight || p.Read.Known.Spread || p.empties(p.Read) == 0 || len(p.starters()) > mostGuards {
		return c, false
	}
	for _, w := range p.starters() {
		edit, ok := p.guard(w, fmt.Sprint(capacity), p.comment(capacity, p.Read.Within(capacity)))
		if !ok {
			return c, false
		}
		c.edits = append(c.edits, edit)
	}
	c.price = func(l ladder.Ladder, _ ladder.Guess) report.Cost { return l.StartingAt(capacity, p.empties(l)) }
	return c, len(c.edits) > 0
}
