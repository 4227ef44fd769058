package advice

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/room"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// largestStart bounds, in bytes, what a number from one profile can waste on other input.
const largestStart = 4096

// start gives slices a fixed capacity: as they begin, or once they outgrow a rung on which some ended.
// The number is fitted to one input, so it stays advice.
func (p *Plan) start() (changes []change) {
	if !p.Read.Straight || len(p.others) > 0 {
		return nil
	}
	froms, rungs := []int64{p.Read.Start}, p.Ladder.Rungs
	for i := 1; i < len(rungs) && p.Op.Count == 1 && p.Via == report.Append && p.Sampled == nil; i++ {
		if rungs[i-1].Ended > 0 && rungs[i].Ended == 0 {
			froms = append(froms, rungs[i-1].Cap)
		}
	}
	for _, from := range froms {
		for _, r := range rungs {
			tooLarge := r.Cap*p.Elem.Size > max(largestStart, 4*p.Elem.Size)
			if tooLarge || r.Cap <= p.Read.Grow(from, 1).Cap {
				continue
			}
			a := report.Advice{Action: report.StartAt, Cap: r.Cap, Past: from, Risk: report.OneInput}
			a.At, a.Code = &p.Place, p.startCode(from, r.Cap)
			changes = append(changes, change{Advice: a, price: func(_ *Plan, replay ladder.Replay) (report.Cost, bool) {
				return replay.Skipping(from, r.Cap), true
			}})
		}
	}
	return changes
}

// startCode returns the lines to write before the site's write.
func (p *Plan) startCode(from, to int64) []string {
	x := p.Variable
	switch {
	case p.Via.IsWriter():
		return room.When(fmt.Sprintf("%s.Cap() == %d", x, from), fmt.Sprintf("%s.Grow(%d)", x, to))
	case from == 0:
		return room.When("cap("+x+") == 0", fmt.Sprintf("%s = make([]%s, 0, %d)", x, p.Elem.Name, to))
	}
	return room.When(fmt.Sprintf("len(%s) == %d && cap(%[1]s) == %[2]d", x, from),
		fmt.Sprintf("%s = append(make([]%s, 0, %d), %[1]s...)", x, p.Elem.Name, to))
}

func (p *Plan) samplesUpTo(capacity int64) (samples int64) {
	for _, r := range p.Ladder.Rungs {
		if r.Cap <= capacity {
			samples += r.Sampled.Samples
		}
	}
	return samples
}

// priceStarts prices a start on each rung, for the site and for each of its callers.
func (p *Plan) priceStarts() {
	if starts := startsOf(p.Read); starts != nil {
		p.Starts = slices.Insert(starts, 0, report.Start{Cost: p.Plus(p.moved)})
	}
	for i, c := range p.Callers {
		starts := startsOf(p.ByCaller[i])
		if starts == nil {
			continue
		}
		best := slices.MinFunc(starts, func(a, b report.Start) int { return cmp.Compare(a.Bytes, b.Bytes) })
		if best.Bytes < c.Bytes*9/10 {
			p.Callers[i].Advice = &report.Advice{Source: sim.Simulated, Action: report.StartAt, Cap: best.Cap,
				Risk: report.OneInput, Before: c.Cost, Predicted: best.Cost, Saves: c.Minus(best.Cost)}
		}
	}
}

func startsOf(l ladder.Ladder) (starts []report.Start) {
	replay := l.Replay(ladder.Longest, true)
	for _, r := range l.Rungs {
		if l.Straight && r.Cap > l.Start {
			starts = append(starts, report.Start{Cap: r.Cap, Cost: replay.Skipping(l.Start, r.Cap)})
		}
	}
	return slices.Compact(starts)
}
