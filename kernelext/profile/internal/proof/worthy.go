package proof

import (
	"github.com/slicelab/slicelab/kernelext/profile/internal/advice"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// A change is worth its lines if it saves this share of the whole program's bytes or allocations:
// alone, or together with all the other small ones.
const alone, together = 0.005, 0.05

// worthy returns the changes to try, and marks the others.
func worthy(all []*advice.Plan, total report.Cost) (plans []*advice.Plan) {
	share := func(c report.Cost) float64 {
		return max(float64(c.Bytes)/float64(max(total.Bytes, 1)),
			float64(c.Allocations)/float64(max(total.Allocations, 1)))
	}
	var small report.Cost
	for _, p := range all {
		if p.Edits != nil && share(p.Advice.Saves) < alone {
			small = small.Plus(p.Advice.Saves)
		}
	}
	for _, p := range all {
		switch {
		case p.Advice.Risk != "":
			p.Advice.Trial = &report.Trial{Source: sim.Measured, Verdict: report.Risky}
		case p.Edits == nil:
		case share(p.Advice.Saves) >= alone || share(small) >= together:
			plans = append(plans, p)
		default:
			p.Advice.Trial = &report.Trial{Source: sim.Measured, Verdict: report.TooSmall}
		}
	}
	return plans
}
