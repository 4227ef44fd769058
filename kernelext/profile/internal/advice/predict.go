package advice

import (
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

func (p *Plan) predict(c *change) {
	c.Source, c.Before = sim.Simulated, p.Plus(p.moved()).Plus(c.replaces)
	c.Predicted = c.price(p.Read, ladder.Middle)
	bounds := report.Interval{Low: c.price(p.Read, ladder.Shortest).Bytes, High: c.price(p.Read, ladder.Longest).Bytes}
	if p.Sampled != nil {
		// The saving in bytes is known better than either cost, since both rest on the same
		// samples. That is not so for allocations, most of which are too small to be sampled.
		change := func(l ladder.Ladder, g ladder.Guess) report.Cost { return c.price(l, g).Minus(l.Above(0)).Plus(p.Cost) }
		c.Predicted.Bytes = max(change(p.Read, ladder.Middle).Bytes, 0)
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
