package profile

import (
	"cmp"
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

func (p *profiler) report() report.Report {
	p.losses.Settle()
	r := p.Report
	r.Source, r.Sites, r.MuchAlive = sim.Measured, []report.Site{}, p.muchAlive()
	r.Live, r.ByAllocations = p.Options.Live, p.Options.ByAllocations
	for _, plan := range p.plans {
		if r.Sites = append(r.Sites, plan.Site.Site); !plan.Via.Grows() {
			continue
		}
		r.Growth.Cost, r.Growth.ThrownAway = r.Growth.Plus(plan.Cost), r.Growth.ThrownAway+plan.ThrownAway
		if r.Growth.Avoidable = r.Growth.Avoidable.Plus(plan.Advice.Saves); plan.Ladder.Unread != "" {
			r.Growth.Unread += plan.Bytes
		}
	}
	r.Growth.Share = float64(r.Growth.Bytes) / float64(max(r.Total.Bytes, 1))
	slices.SortStableFunc(r.Sites, func(a, b report.Site) int {
		if r.Live || r.ByAllocations {
			return cmp.Compare(r.Weight(b.Cost, b.InUse), r.Weight(a.Cost, a.InUse))
		}
		return cmp.Or(cmp.Compare(p.trade.Weigh(b.Advice.Saves), p.trade.Weigh(a.Advice.Saves)),
			cmp.Compare(b.Advice.Saves.Allocations, a.Advice.Saves.Allocations))
	})
	return r
}

// muchAlive reports whether a tenth of all that was ever allocated is still there.
// A service allocates without end, so in a picture of its heap a large amount is enough.
func (p *profiler) muchAlive() bool {
	alive := p.InUse.Bytes
	return alive >= 4<<20 && 10*alive >= p.Total.Bytes || p.profile.OfHeap && alive >= 16<<20
}
