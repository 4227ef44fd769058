// Package advice finds the changes that a site allows, predicts what each would
// cost, and chooses one or none.
package advice

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/count"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/room"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// A change must save a tenth of the site's bytes or a fifth of its allocations, and more than a trifle.
const (
	leastBytes       = 2 << 10
	leastAllocations = 50
)

// Trade is how many bytes the user would spend to save one allocation.
type Trade int64

// Weigh reduces a cost to one number.
func (t Trade) Weigh(c report.Cost) int64 { return c.Bytes + int64(t)*c.Allocations }

// Helps reports whether a saving is one. If it weighs nothing, its allocations decide.
func (t Trade) Helps(saving report.Cost) bool { return cmp.Or(t.Weigh(saving), saving.Allocations) > 0 }

// Plan is a site and its change.
type Plan struct {
	*sites.Site
	// Edits are those of the advice, if it may go into a patch. Touched are the lines whose cost they change.
	Edits   []edit.Edit
	Touched []report.Place

	loop   *room.Loop
	counts *count.Probes
	moved  report.Cost // of copying the slices that ended on the stack, where they are returned
	// In generic code one edit changes the site of each element. That of the costliest leads the others.
	lead   *Plan
	others []*Plan
}

// change is one way to change a site.
type change struct {
	report.Advice
	edits []edit.Edit
	// price returns its cost for the site of one element, unless that cannot be told.
	price func(*Plan, ladder.Replay) (report.Cost, bool)
}

// Plans prepares to advise on each site, and adds to the probes what that needs to have counted.
func Plans(r *sites.Reading, probes *count.Probes) (plans []*Plan) {
	leads, moved := map[*sliceindex.Variable]*Plan{}, sites.Lines{}
	for _, s := range r.Found {
		if s.Via == report.Moved {
			moved[s.Place] = moved[s.Place].Plus(s.Cost)
		}
	}
	for _, s := range r.Found {
		p, v := &Plan{Site: s, counts: probes}, s.Op.Var
		if plans = append(plans, p); !s.Regrows {
			continue
		}
		if p.lead = leads[v]; p.lead != nil {
			p.lead.others = append(p.lead.others, p)
			continue
		}
		leads[v] = p
		probes.Variable(v)
		if s.Via == report.Append && v.Local != nil {
			p.moved = moved.Sum(v.Returns)
		}
		if s.Op.Expr != nil {
			p.loop = room.LoopAround(s.Op)
		}
		if p.loop != nil {
			probes.Loop(p.loop)
		}
	}
	return plans
}

// Advise fills in the advice of each site, from what has been counted.
func Advise(plans []*Plan, trade Trade) {
	for _, p := range plans {
		if p.Regrows {
			p.Count(p.counts.Of(p.Op.Var, p.Elem.Size))
			p.priceStarts()
		}
	}
	for _, p := range plans {
		p.Advice = report.Advice{Source: sim.Simulated, Action: report.Leave, Before: p.Cost, Predicted: p.Cost}
		if p.Advice.Reason = p.obstacle(); p.Advice.Reason == "" {
			p.choose(slices.Concat(p.reserve(), p.double(), p.start()), trade)
		}
	}
}

// obstacle returns what rules out any change, whatever it would save.
func (p *Plan) obstacle() report.Reason {
	switch {
	case p.Op.Via == report.Call:
		return report.InLibrary
	case p.Op.Accumulates():
		return report.Accumulates
	case !p.Regrows:
		return report.NoRegrowth
	case p.Op.Target == nil:
		return report.OwnerUnknown
	case p.Ladder.Unread == report.FewSamples:
		return report.Uncertain
	case p.Ladder.Unread != "":
		return report.LadderUnread
	case !p.Op.Editable():
		return report.NotYours
	case p.Op.Var.Forked:
		return report.Shared
	case p.lead != nil && p.lead.Advice.Action != report.Leave:
		return report.Covered
	case p.lead != nil:
		return report.NoPlace
	case p.ThrownAway == 0:
		return report.NoRegrowth
	}
	return ""
}

// choose takes the best change that may go into a patch, or else the best of the others.
func (p *Plan) choose(changes []change, trade Trade) {
	var best *change
	refusals := map[report.Reason]bool{}
	for _, c := range changes {
		if !p.predict(&c) {
			continue
		}
		if reason := p.refusal(c, trade); reason != "" {
			refusals[reason] = true
		} else if best == nil || c.beats(best, trade) {
			best = &c
		}
	}
	switch isLarge := p.ThrownAway >= max(leastBytes, p.Bytes/4); {
	case best != nil:
		p.adopt(best)
	case refusals[report.Uncertain]:
		p.Advice.Reason = report.Uncertain
	case refusals[report.CostsBytes]:
		p.Advice.Reason = report.CostsBytes
	case !isLarge:
		p.Advice.Reason = report.SavesLittle
	case !p.Read.Straight && p.Read.Counted != nil:
		p.Advice.Reason = report.Elsewhere
	default:
		p.Advice.Reason = report.NoPlace
	}
}

// beats prefers a change that can do no harm. Then it prefers a length that the code knows to a
// number from one profile, and one such number to two, unless the other saves a quarter more.
func (c change) beats(best *change, trade Trade) bool {
	mine, theirs := trade.Weigh(c.Saves), trade.Weigh(best.Saves)
	switch {
	case (c.Risk == "") != (best.Risk == ""):
		return c.Risk == ""
	case best.Action == report.Reserve || c.Past > best.Past:
		theirs += theirs / 4
	}
	return mine > theirs || mine == theirs && c.Saves.Allocations > best.Saves.Allocations
}

// predict prices a change for this site and the others that it reaches, with bounds if lengths or counts are unsure.
func (p *Plan) predict(c *change) (known bool) {
	var costs [3]report.Cost
	c.Source, c.Before = sim.Simulated, p.moved
	for _, each := range append([]*Plan{p}, p.others...) {
		c.Before = c.Before.Plus(each.Cost)
		var cost report.Cost
		for i, guess := range []ladder.Guess{ladder.Middle, ladder.Shortest, ladder.Longest} {
			if i == 0 || each.Read.Counted == nil {
				cost, known = c.price(each, each.replay(guess))
			}
			if costs[i] = costs[i].Plus(cost); !known || each.Ladder.Unread != "" {
				return false
			}
		}
	}
	c.Predicted, c.Saves = costs[0], c.Before.Minus(costs[0])
	low, high := min(costs[0].Bytes, costs[1].Bytes), max(costs[0].Bytes, costs[2].Bytes)
	if p.Sampled != nil {
		scaled := func(bytes, bound int64) int64 { return int64(float64(bytes) * float64(bound) / float64(p.Bytes)) }
		low, high = scaled(low, p.Sampled.Bytes.Low), scaled(high, p.Sampled.Bytes.High)
	}
	if low < high {
		c.Bytes = &report.Interval{Low: low, High: high}
	}
	return true
}

func (p *Plan) replay(g ladder.Guess) ladder.Replay {
	return p.Read.Replay(g, len(p.Op.Var.Returns) > 0)
}

func (p *Plan) refusal(c change, trade Trade) report.Reason {
	worst := c.Saves
	if c.Bytes != nil {
		worst.Bytes = c.Before.Bytes - c.Bytes.High
	}
	isTrifle := c.Saves.Bytes < max(leastBytes, c.Before.Bytes/10) &&
		c.Saves.Allocations < max(leastAllocations, c.Before.Allocations/5)
	switch {
	case isTrifle:
		return report.SavesLittle
	case !trade.Helps(c.Saves):
		return report.CostsBytes
	case p.Sampled != nil && (!trade.Helps(worst) || c.Cap > 0 && p.samplesUpTo(c.Cap) < ladder.MinSamples):
		return report.Uncertain
	case !trade.Helps(worst):
		return report.CostsBytes
	}
	return ""
}

func (p *Plan) adopt(c *change) {
	p.Advice = c.Advice
	if c.edits == nil {
		return
	}
	p.Touched = slices.Concat(xslices.Map(c.edits, sliceindex.PlaceOf), p.Op.Var.Returns,
		xslices.Map(p.Op.Var.Writes, func(w *sliceindex.Op) report.Place { return w.Place }))
	const mostShown = 16 // lines of the source
	at := p.Touched[0]
	_, code := edit.Lines(xslices.Filter(c.edits, func(e edit.Edit) bool {
		return e.File == c.edits[0].File && sliceindex.PlaceOf(e).Line < at.Line+mostShown
	})...)
	if p.Advice.At, p.Advice.Code = &at, strings.Split(code, "\n"); c.Risk == "" {
		p.Edits = c.edits
	}
}
