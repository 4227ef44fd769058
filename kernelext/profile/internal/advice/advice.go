// Package advice finds the changes that a site allows, predicts what each would
// cost, and chooses one or none.
package advice

import (
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/patch"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/internal/source"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// A change must save a tenth of the site's bytes or a fifth of its allocations,
// and more than a trifle.
const (
	leastBytes       = 2 << 10
	leastAllocations = 50
)

// Trade is how many bytes the user would spend to save one allocation.
type Trade int64

// Weigh reduces a cost to one number.
func (t Trade) Weigh(c report.Cost) int64 { return c.Bytes + int64(t)*c.Allocations }

// Helps reports whether a saving is one.
func (t Trade) Helps(saving report.Cost) bool {
	return t.Weigh(saving) > 0 || t.Weigh(saving) == 0 && saving.Allocations > 0
}

// Plan is a site and the ways in which it can be changed.
type Plan struct {
	*sites.Site
	// Edits are those of the advice, and Touched the lines whose cost they change.
	Edits   []patch.Edit
	Touched []report.Place

	lines   sites.Lines
	room    *source.Room
	counted Counts // nil unless a run has counted
}

// change is one way to change a site.
type change struct {
	report.Advice
	edits []patch.Edit
	// price returns its cost, given a ladder and a guess at the lengths.
	price func(ladder.Ladder, ladder.Guess) report.Cost
	// madeCost is what the make that it changes costs now.
	madeCost report.Cost
}

// New prepares to advise on a site.
func New(s *sites.Site, lines sites.Lines) *Plan {
	p := &Plan{Site: s, lines: lines}
	if p.obstacle() == "" {
		p.room = s.Var.Room(s.Seen)
	}
	return p
}

// obstacle returns what rules out any change, whatever it would save.
func (p *Plan) obstacle() report.Reason {
	switch {
	case p.Read.Known.Once:
		return report.NoRegrowth
	case p.Sampled != nil && p.Sampled.Samples < ladder.MinSamples:
		return report.Uncertain
	case p.Read.Known.Unread != "" || p.Ladder.Unread == report.OtherSizes:
		return report.LadderUnread
	case slices.ContainsFunc(p.Seen, func(w *source.Write) bool { return !w.File.Editable() }):
		return report.NotYours
	case p.Var.Forked:
		return report.Shared
	case p.Generic:
		return report.NoPlace
	case p.Bytes < leastBytes && p.Allocations < leastAllocations:
		return report.SavesLittle
	}
	return ""
}

// Advise fills in the site's advice.
func (p *Plan) Advise(trade Trade) {
	p.Starts = p.startingCosts()
	p.Advice = report.Advice{Source: sim.Simulated, Action: report.Leave, Before: p.Cost, Predicted: p.Cost}
	if p.Advice.Reason = p.obstacle(); p.Advice.Reason != "" {
		return
	}
	changes := slices.Concat(p.reserve(), p.start(), p.double())
	var best *change
	for i := range changes {
		c := &changes[i]
		if p.predict(c); p.refusal(c, trade) == "" && (best == nil || c.beats(best, trade)) {
			best = c
		}
	}
	if best == nil {
		p.Advice.Reason = p.whyNot(changes, trade)
		return
	}
	p.adopt(best)
}

// beats prefers a length that the code knows, which suits any input, to a
// number from one profile, unless that saves clearly more.
func (c *change) beats(best *change, trade Trade) bool {
	mine, theirs := trade.Weigh(c.Saves), trade.Weigh(best.Saves)
	if best.Action == report.Reserve {
		theirs += theirs / 4
	}
	return mine > theirs || mine == theirs && c.Saves.Allocations > best.Saves.Allocations
}

func (p *Plan) predict(c *change) {
	c.Source, c.Before = sim.Simulated, p.Plus(p.moved()).Plus(c.madeCost)
	c.Predicted = c.price(p.Read, ladder.Middle)
	bounds := report.Interval{Low: c.price(p.Read, ladder.Shortest).Bytes, High: c.price(p.Read, ladder.Longest).Bytes}
	if p.Sampled != nil {
		// The saving is known better than either cost, since both rest on the same samples.
		change := func(l ladder.Ladder, g ladder.Guess) report.Cost { return c.price(l, g).Minus(l.Above(0)).Plus(p.Cost) }
		c.Predicted = change(p.Read, ladder.Middle)
		c.Predicted.Allocations = max(c.Predicted.Allocations, 1)
		bounds.Low = max(0, p.Read.Spread(func(l ladder.Ladder) int64 { return change(l, ladder.Shortest).Bytes }).Low)
		bounds.High = p.Read.Spread(func(l ladder.Ladder) int64 { return change(l, ladder.Longest).Bytes }).High
	}
	if c.Saves = c.Before.Minus(c.Predicted); bounds.Low != bounds.High {
		c.Bytes = &report.Interval{Low: min(bounds.Low, c.Predicted.Bytes), High: max(bounds.High, c.Predicted.Bytes)}
	}
}

// moved is the cost of copying the slices that ended in the compiler's buffer
// to the heap, which happens on the line that returns them.
func (p *Plan) moved() (c report.Cost) {
	if p.Var.Local == nil || !p.Read.Target.Buffers(sim.Returned) || p.Read.OnStack() == 0 {
		return c
	}
	for _, place := range p.Var.Returns {
		for block, cost := range p.lines[place] {
			if block <= sim.StackBuffer && !p.Seen[0].File.Others(place.Line).Any() {
				c = c.Plus(cost)
			}
		}
	}
	return c
}

func (p *Plan) refusal(c *change, trade Trade) report.Reason {
	worst := c.Saves
	if c.Bytes != nil {
		worst.Bytes = c.Before.Bytes - c.Bytes.High
	}
	switch {
	case !trade.Helps(c.Saves) && c.Saves.Allocations > 0:
		return report.CostsBytes
	case c.Saves.Bytes < max(leastBytes, c.Before.Bytes/10) && c.Saves.Allocations < max(leastAllocations, c.Before.Allocations/5):
		return report.SavesLittle
	case !trade.Helps(c.Saves):
		return report.SavesLittle
	case !trade.Helps(worst) && p.Sampled != nil:
		return report.Uncertain
	case !trade.Helps(worst):
		return report.CostsBytes
	}
	return ""
}

func (p *Plan) whyNot(changes []change, trade Trade) report.Reason {
	for _, reason := range []report.Reason{report.Uncertain, report.CostsBytes, report.SavesLittle} {
		if slices.ContainsFunc(changes, func(c change) bool { return p.refusal(&c, trade) == reason }) && (p.ThrownAway > 0 || p.Ladder.Unread != "") {
			return reason
		}
	}
	switch {
	case p.Ladder.Unread != "":
		return report.LadderUnread
	case p.ThrownAway == 0:
		return report.NoRegrowth
	case !p.Read.FromEmpty() && !p.Read.Hidden() || p.counted != nil && p.guardable() && p.fresh() == 0:
		return report.Elsewhere
	}
	return report.NoPlace
}

func (p *Plan) adopt(c *change) {
	p.Advice, p.Edits = c.Advice, c.edits
	first := c.edits[0]
	p.Advice.At, p.Advice.Code = new(first.File.Place(first.Start)), first.Lines
	if first.Start != first.End {
		p.Advice.Code = []string{first.Line()}
	}
	for _, w := range p.Var.Writes {
		p.Touched = append(p.Touched, w.Place())
	}
	for _, e := range c.edits {
		p.Touched = append(p.Touched, e.File.Place(e.Start))
	}
	p.Touched = append(p.Touched, p.Var.Returns...)
}

// Jitter returns by how much the site's lines cost more in another run only
// because their other small values were packed differently.
func (p *Plan) Jitter(after sites.Lines) (jitter report.Cost) {
	for _, w := range p.Seen {
		others := p.lines[w.Place()][ladder.PackedBlock].Minus(p.ByWrite[w][ladder.PackedBlock])
		more := after[w.Place()][ladder.PackedBlock].Minus(others)
		if 50*max(more.Allocations, -more.Allocations) <= others.Allocations {
			jitter = jitter.Plus(more)
		}
	}
	return jitter
}
