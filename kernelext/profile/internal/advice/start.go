package advice

import (
	"fmt"
	"maps"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/tally"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

const (
	// largestStart bounds, in bytes, what a number from one profile can waste on other input.
	largestStart = 4096
	mostGuards   = 2
)

func (p *Plan) start() (changes []change) {
	for _, capacity := range p.startingCaps() {
		for _, way := range []func(int64) (change, bool){p.startBefore, p.startAtOnce, p.startAtAppend} {
			if c, ok := way(capacity); ok {
				c.Action, c.Cap, c.guess = report.StartAt, capacity, true
				changes = append(changes, c)
				break
			}
		}
	}
	return append(changes, p.skips()...)
}

func (p *Plan) maySuit(capacity int64) bool {
	return capacity*p.Elem.Size <= max(largestStart, 4*p.Elem.Size)
}

func (p *Plan) startingCaps() (caps []int64) {
	if len(p.counted[final]) > 0 {
		for c := p.Read.Next(0).Cap; c > 0 && p.maySuit(c); c = p.Read.Holding(2 * c).Cap {
			caps = append(caps, c)
		}
		return caps
	}
	for _, r := range p.Ladder.Rungs {
		if p.Read.Straight && p.maySuit(r.Cap) && r.Cap > 1 {
			caps = append(caps, r.Cap)
		}
	}
	return caps
}

// fillsFreely reports whether the site is a function's own writer, or its own
// slice to which several elements are appended at once.
func (p *Plan) fillsFreely() bool { return p.room != nil && p.room.Own && p.Read.Known.Spread }

// startBefore starts such a slice before its first write.
func (p *Plan) startBefore(capacity int64) (c change, ok bool) {
	if !p.fillsFreely() || p.room.Cap > 0 {
		return c, false
	}
	var within float64
	switch lengths := p.counted[final]; {
	case len(lengths) > 0:
		within = shareWithin(lengths, capacity)
		c.price = func(l ladder.Ladder, g ladder.Guess) report.Cost { return l.Filling(capacity, lengths, g) }
	case p.counted == nil:
		within = p.Read.Within(capacity)
		c.price = func(l ladder.Ladder, _ ladder.Guess) report.Cost { return l.StartingAt(capacity, l.Climbers()) }
	default:
		return c, false
	}
	c.edits, ok = p.fixedRoom(capacity, within)
	return c, ok
}

func (p *Plan) fixedRoom(capacity int64, within float64) ([]edit.Edit, bool) {
	e, _, ok := p.room.Early(p.room.Fixed(capacity, comment(capacity, within)))
	return []edit.Edit{e}, ok
}

func (p *Plan) mayStartAtOnce() bool {
	return p.room != nil && p.room.Own && p.room.Cap == 0 && !p.Read.Known.Spread
}

// startAtOnce starts a function's own slice before its first append, unless many would stay empty and pay for nothing.
func (p *Plan) startAtOnce(capacity int64) (c change, ok bool) {
	if !p.mayStartAtOnce() || !p.Read.Straight || p.empties(p.Read) == 0 {
		return c, false
	}
	idle := p.counted[begun][0] - p.fresh()
	if !p.room.Always && (p.counted == nil || 10*idle > p.fresh()) {
		return c, false
	}
	c.price = func(l ladder.Ladder, _ ladder.Guess) report.Cost {
		if p.staysOnStack() {
			return l.Above(capacity)
		}
		return l.StartingAt(capacity, p.empties(l)+max(idle, 0))
	}
	c.edits, ok = p.fixedRoom(capacity, p.Read.Within(capacity))
	return c, ok
}

func shareWithin(lengths tally.Histogram, capacity int64) float64 {
	within := maps.Clone(lengths)
	maps.DeleteFunc(within, func(length, _ int64) bool { return length > capacity })
	return float64(within.Times()) / float64(lengths.Times())
}

func comment(capacity int64, within float64) string {
	switch {
	case within == 1:
		return fmt.Sprintf("// When profiled, none outgrew %d.", capacity)
	case within < 0.5:
		return fmt.Sprintf("// When profiled, most outgrew %d: skip the steps up to it.", capacity)
	}
	return fmt.Sprintf("// When profiled, %d%% fitted in %d.", int(100*within), capacity)
}

// startingCosts prices a start on each rung, whether or not an edit can bring it about.
func (p *Plan) startingCosts() []report.Start {
	if !p.Read.Straight || p.Ladder.Unread != "" {
		return nil
	}
	return slices.Insert(p.Read.Starts(max(p.empties(p.Read), p.Read.Climbers())), 0, report.Start{Cost: p.Read.Above(0).Plus(p.moved())})
}
