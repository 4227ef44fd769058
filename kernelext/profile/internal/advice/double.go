package advice

import (
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/room"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

const (
	mostDoubled = 3 // writes to one variable
	// longBuilder is the capacity from which the size of a write hardly changes what Grow takes.
	longBuilder = 4096
)

// double has long slices double. Which way to write that overshoots less depends on the lengths.
func (p *Plan) double() []change {
	long, _ := p.Read.Target.Doubling()
	if p.Via == report.Builder {
		return p.doubling(room.OfBuilder, longBuilder, func(r ladder.Replay) sim.Policy {
			return sim.NewPolicy("Builder.Grow", func(oldCap, _ int64) int64 { return 2*oldCap + r.Batch })
		})
	}
	growByLen := func(r ladder.Replay) sim.Policy {
		return sim.NewPolicy("slices.Grow", func(oldCap, _ int64) int64 { return r.Grow(oldCap, oldCap).Guess })
	}
	// A vector of C++ takes just twice its capacity, as the make does.
	makeTwice := func(ladder.Replay) sim.Policy { return sim.Policy{Name: "c++"} }
	return append(p.doubling(room.ByGrow, long, growByLen), p.doubling(room.ByMake, long, makeTwice)...)
}

func (p *Plan) doubling(double room.Double, long int64, policy func(ladder.Replay) sim.Policy) []change {
	var edits []edit.Edit
	writes := p.longWrites(long)
	for _, w := range writes {
		more, ok := double(w, long)
		if edits = append(edits, more...); !ok {
			return nil
		}
	}
	if len(writes) == 0 || len(writes) > mostDoubled {
		return nil
	}
	price := func(each *Plan, r ladder.Replay) (report.Cost, bool) {
		first := slices.IndexFunc(r.Rungs, func(rung report.Rung) bool { return rung.Cap >= long })
		if first < 0 {
			return each.Cost, true
		}
		from := r.Rungs[first].Cap
		if r.Start >= long {
			from = r.Start
		}
		return r.Switching(from, policy(r)), r.Straight || r.Start < long
	}
	return []change{{report.Advice{Action: report.Double}, edits, price}}
}

// longWrites returns those that met a long slice or, if that was not counted, that grew one.
func (p *Plan) longWrites(long int64) (writes []*sliceindex.Op) {
	for i, w := range p.Op.Var.Writes {
		grewOne := slices.ContainsFunc(p.ByOp[w].Sizes(), func(block int64) bool { return block > 2*long*p.Elem.Size })
		if grewOne || p.counts.Of(w.Var).WasLong(i) {
			writes = append(writes, w)
		}
	}
	return writes
}
