// Package advice finds the changes that a site allows, predicts what each would
// cost, and chooses one or none.
package advice

import (
	"go/token"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/room"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/internal/tally"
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
	Edits   []edit.Edit
	Touched []report.Place
	// Guess is set if the advice may cost more on other input.
	Guess bool

	lines   sites.Lines
	room    *room.Room
	untried []*change                    // that would help too
	counted map[question]tally.Histogram // nil unless a run has counted
	// In generic code, the site of the costliest element leads those of the others.
	lead   *Plan
	others []*Plan
}

// change is one way to change a site.
type change struct {
	report.Advice
	edits []edit.Edit
	price price
	guess bool
	// replaces is what it does away with besides the site's own growth.
	replaces report.Cost
}

// price returns the cost of a change, given a ladder and a guess at the lengths.
type price func(ladder.Ladder, ladder.Guess) report.Cost

// Plans prepares to advise on each site.
func Plans(r *sites.Reading) (plans []*Plan) {
	first := map[*sliceindex.Variable]*Plan{}
	for _, s := range r.Sites {
		p := &Plan{Site: s, lines: r.Lines, lead: first[s.Var]}
		if p.lead != nil {
			p.lead.others = append(p.lead.others, p)
		} else if first[s.Var] = p; p.obstacle() == "" {
			p.room = room.Find(s.Seen, s.Elem.Size)
		}
		plans = append(plans, p)
	}
	return plans
}

// obstacle returns what rules out any change, whatever it would save.
func (p *Plan) obstacle() report.Reason {
	switch {
	case p.Read.Known.Once:
		return report.NoRegrowth
	case p.Sampled != nil && p.Sampled.Samples < ladder.MinSamples:
		return report.Uncertain
	case p.Read.Known.Unread != "" || p.Read.Known.Doubt != "" && p.Ladder.Unread != "" || p.Ladder.Unread == report.OtherSizes:
		return report.LadderUnread
	case !p.Seen[0].File.Editable():
		return report.NotYours
	case p.Var.Forked:
		return report.Shared
	case p.lead != nil && p.lead.Edits != nil:
		return report.Covered
	case p.lead != nil, slices.ContainsFunc(p.Var.Writes, func(w *sliceindex.Write) bool { return !room.Plain(w) }):
		return report.NoPlace
	case p.Bytes < leastBytes && p.Allocations < leastAllocations:
		return report.SavesLittle
	}
	return ""
}

// Advise fills in the site's advice. Call it on the [Plans] in their order.
func (p *Plan) Advise(trade Trade) {
	p.Starts = p.startingCosts()
	p.Advice = report.Advice{Source: sim.Simulated, Action: report.Leave, Before: p.Cost, Predicted: p.Cost}
	if p.Advice.Reason = p.obstacle(); p.Advice.Reason != "" {
		return
	}
	changes := p.reserve()
	if len(p.others) == 0 { // a capacity suits one element only
		changes = slices.Concat(changes, p.start(), p.double(), p.doubleBuilder())
	}
	for i := range changes {
		if p.predict(&changes[i]); p.refusal(&changes[i], trade) == "" {
			p.untried = append(p.untried, &changes[i])
		}
	}
	if !p.adoptBest(trade) {
		p.Advice.Reason = p.whyNot(changes, trade)
	}
}

// Retreat replaces a guess with the best other change, and reports whether there is
// one. That is never fitted to the input: trying numbers until one passes would prove nothing.
func (p *Plan) Retreat(trade Trade) bool {
	p.untried = slices.DeleteFunc(p.untried, func(c *change) bool { return c.Action == report.StartAt })
	return p.adoptBest(trade)
}

func (p *Plan) adoptBest(trade Trade) bool {
	if len(p.untried) == 0 {
		return false
	}
	best := 0
	for i, c := range p.untried {
		if c.beats(p.untried[best], trade) {
			best = i
		}
	}
	p.adopt(p.untried[best])
	p.untried = slices.Delete(p.untried, best, best+1)
	return true
}

// beats prefers a length that the code knows, which suits any input, to a
// number from one profile, and one such number to two, unless the other saves clearly more.
func (c *change) beats(best *change, trade Trade) bool {
	mine, theirs := trade.Weigh(c.Saves), trade.Weigh(best.Saves)
	if best.Action == report.Reserve || c.Past > 0 && best.Past == 0 {
		theirs += theirs / 4
	}
	return mine > theirs || mine == theirs && c.Saves.Allocations > best.Saves.Allocations
}

func (p *Plan) refusal(c *change, trade Trade) report.Reason {
	worst := c.Saves
	if c.Bytes != nil {
		worst.Bytes = c.Before.Bytes - c.Bytes.High
	}
	switch {
	case !trade.Helps(c.Saves) && c.Saves.Allocations > 0:
		return report.CostsBytes
	case !trade.Helps(c.Saves), c.Saves.Bytes < max(leastBytes, c.Before.Bytes/10) && c.Saves.Allocations < max(leastAllocations, c.Before.Allocations/5):
		return report.SavesLittle
	case p.Sampled != nil && (!trade.Helps(worst) || c.Action == report.StartAt && p.Read.SamplesWithin(c.Cap) < ladder.MinSamples):
		return report.Uncertain
	case !trade.Helps(worst):
		return report.CostsBytes
	}
	return ""
}

func (p *Plan) whyNot(changes []change, trade Trade) report.Reason {
	reasons := []report.Reason{report.Uncertain, report.CostsBytes}
	if p.ThrownAway < max(leastBytes, p.Bytes/4) { // or there is much to save, and it is the edits that fall short
		reasons = append(reasons, report.SavesLittle)
	}
	for _, reason := range reasons {
		if slices.ContainsFunc(changes, func(c change) bool { return p.refusal(&c, trade) == reason }) && (p.ThrownAway > 0 || p.Ladder.Unread != "") {
			return reason
		}
	}
	switch {
	case p.Ladder.Unread != "":
		return report.LadderUnread
	case p.ThrownAway == 0:
		return report.NoRegrowth
	case p.Read.Known.Spread:
		return report.NoPlace
	case !p.Read.FromEmpty() && !p.Read.Hidden() || p.counted != nil && p.guardable() && p.fresh() == 0:
		return report.Elsewhere
	}
	return report.NoPlace
}

// mostShown is the most lines of the source that the code of an advice spans.
const mostShown = 16

func (p *Plan) adopt(c *change) {
	p.Advice, p.Edits, p.Guess = c.Advice, c.edits, c.guess
	p.Touched = slices.Concat(p.Var.Returns, xslices.Map(p.Var.Writes, (*sliceindex.Write).Place), xslices.Map(c.edits, p.placeOf))
	first := p.placeOf(c.edits[0])
	shown := xslices.Filter(c.edits, func(e edit.Edit) bool {
		at := p.placeOf(e)
		return at.File == first.File && max(at.Line-first.Line, first.Line-at.Line) < mostShown
	})
	_, code := edit.Lines(shown...)
	p.Advice.At, p.Advice.Code = &first, strings.Split(code, "\n")
}

func (p *Plan) placeOf(e edit.Edit) report.Place {
	f := p.Var.Writes[slices.IndexFunc(p.Var.Writes, func(w *sliceindex.Write) bool { return w.File.Path == e.File.Path })].File
	return f.Place(f.Syntax.FileStart + token.Pos(e.Start))
}
