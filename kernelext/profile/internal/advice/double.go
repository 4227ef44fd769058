package advice

import (
	"cmp"
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/room"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

const (
	mostDoubled = 3 // writes to one variable
	// longBuilder is the capacity from which the size of a write hardly changes what Grow takes.
	longBuilder = 4096
)

// double has long slices double, at each write that grew one.
func (p *Plan) double() []change {
	long, _ := p.Read.Target.Doubling()
	policy := sim.Policy{Name: "c++"} // a vector takes just twice its capacity, as the edit's make does
	if p.Via == report.Builder {
		batch := p.replay(ladder.Middle).Batch
		long, policy = longBuilder, sim.NewPolicy("Grow", func(oldCap, _ int64) int64 { return 2*oldCap + batch })
	}
	c := change{Advice: report.Advice{Action: report.Double}}
	for _, w := range p.Op.Var.Writes {
		if sizes := p.ByOp[w].Sizes(); len(sizes) == 0 || slices.Max(sizes) <= long*p.Elem.Size {
			continue
		}
		e, risk, ok := room.Double(w, long)
		if c.edits, c.Risk = append(c.edits, e), cmp.Or(c.Risk, risk); !ok || len(c.edits) > mostDoubled {
			return nil
		}
	}
	c.price = func(each *Plan, r ladder.Replay) (report.Cost, bool) {
		first := slices.IndexFunc(r.Rungs, func(rung report.Rung) bool { return rung.Cap >= long })
		switch {
		case first < 0:
			return each.Cost, true
		case r.Start >= long:
			return r.Switching(r.Start, policy), r.Straight
		}
		return r.Switching(r.Rungs[first].Cap, policy), true
	}
	if c.edits == nil || p.Via == report.Buffer {
		return nil
	}
	return []change{c}
}
