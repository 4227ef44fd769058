package profile

import (
	"cmp"
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// summarize completes the report: it adds up the growth, and ranks the sites.
func (p *profiler) summarize() {
	p.ListSites()
	g := &p.Growth
	for _, s := range p.Sites {
		if !s.Via.Grows() {
			continue
		}
		g.Cost, g.ThrownAway, g.Avoidable = g.Plus(s.Cost), g.ThrownAway+s.ThrownAway, g.Avoidable.Plus(s.Advice.Saves)
		if s.Ladder.Unread != "" {
			g.Unread += s.Bytes
		}
	}
	g.Share, p.MuchAlive = float64(g.Bytes)/float64(max(p.Total.Bytes, 1)), p.muchAlive()
	slices.SortStableFunc(p.Sites, func(a, b report.Site) int {
		if p.Live || p.ByAllocations {
			return cmp.Compare(p.Weight(b.Cost, b.InUse), p.Weight(a.Cost, a.InUse))
		}
		return cmp.Or(cmp.Compare(p.trade.Weigh(b.Advice.Saves), p.trade.Weigh(a.Advice.Saves)),
			cmp.Compare(b.Advice.Saves.Allocations, a.Advice.Saves.Allocations))
	})
}

// muchAlive reports whether a tenth of all that was ever allocated is still there.
// A service allocates without end, so in a picture of its heap a large amount is enough.
func (p *profiler) muchAlive() bool {
	alive := p.InUse.Bytes
	return alive >= 4<<20 && 10*alive >= p.Total.Bytes || p.Profile.OfHeap && alive >= 16<<20
}
