package proof

import (
	"cmp"
	"slices"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/advice"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// A change is worth its lines if it saves one part in 200 of the whole program's
// bytes or allocations, or one in 20 together with all that save no more.
const alone, together = 200, 20

// worthy returns the changes to try, and marks the others.
func worthy(all []*advice.Plan, total report.Cost) (plans []*advice.Plan) {
	for _, p := range all {
		if p.Advice.Risk != "" {
			p.Advice.Trial = &report.Trial{Source: sim.Measured, Verdict: report.Risky}
		}
	}
	advised := xslices.Filter(all, func(p *advice.Plan) bool { return p.Edits != nil })
	share := func(c report.Cost) float64 {
		return max(float64(c.Bytes)/float64(max(total.Bytes, 1)), float64(c.Allocations)/float64(max(total.Allocations, 1)))
	}
	least, sum := 1.0/alone, report.Cost{}
	for _, p := range slices.SortedFunc(slices.Values(advised), func(a, b *advice.Plan) int { return cmp.Compare(share(a.Advice.Saves), share(b.Advice.Saves)) }) {
		if sum = sum.Plus(p.Advice.Saves); share(sum) >= 1.0/together {
			least = min(least, share(p.Advice.Saves)/2) // with its near equals
			break
		}
	}
	for _, p := range advised {
		p.Advice.Trial = &report.Trial{Source: sim.Measured, Verdict: report.TooSmall}
		if share(p.Advice.Saves) >= least {
			plans = append(plans, p)
		}
	}
	return plans
}
