package advice

import (
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// reserve makes room before a loop for all that it may add.
func (p *Plan) reserve() []change {
	loop := p.loop
	if loop == nil {
		return nil
	}
	e, byMake, ok := loop.Reserve()
	if !ok {
		return nil
	}
	price := func(each *Plan, r ladder.Replay) (report.Cost, bool) {
		switch {
		case r.Counted == nil:
			return r.Exactly(), loop.Whole && r.Straight && r.Start <= r.OnStack() && len(p.Op.Var.Caps) == 0
		case loop.Own:
			counted := p.counts.Of(loop, each.Elem.Size)
			return r.Reserving(counted, byMake), len(counted) > 0
		}
		// The slice could not be read before the loop, so each run of the loop must have had a new one.
		counted, runs := p.counts.Of(loop, 0), int64(0)
		for _, record := range counted {
			runs += record.Times
		}
		return r.Reserving(counted, byMake), runs == r.Slices && r.Straight && r.Start == 0
	}
	advice := report.Advice{Action: report.Reserve, Length: loop.Length, Risk: loop.Risk}
	return []change{{advice, []edit.Edit{e}, price}}
}
