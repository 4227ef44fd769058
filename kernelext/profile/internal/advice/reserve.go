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
		counted := p.counts.Of(loop).BySize
		switch {
		case r.Counted == nil:
			return r.Exactly(), loop.Whole && r.Straight && r.Start <= r.OnStack() && len(p.Op.Var.Caps) == 0
		case loop.Own:
			return r.Reserving(counted[each.Elem.Size], byMake), len(counted) > 0
		}
		// The slice could not be read before the loop, so each run of the loop must have had a new one.
		var runs int64
		for _, record := range counted[0] {
			runs += record.Times
		}
		return r.Reserving(counted[0], byMake), runs == r.Slices && r.Straight && r.Start == 0
	}
	return []change{{report.Advice{Action: report.Reserve, Length: loop.Length, Risk: loop.Risk}, []edit.Edit{e}, price}}
}
