package ladder

import (
	"math"

	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// MinSamples is the fewest samples from which a ladder is read.
const MinSamples = 30

const z95 = 1.96

// chance is the probability that the runtime samples a block.
func chance(block, rate int64) float64 { return -math.Expm1(-float64(max(block, 1)) / float64(rate)) }

// Sampled returns how well samples at that rate know the blocks' cost, or nil if every block was counted.
func (b Blocks) Sampled(rate int64) *report.Sampled {
	if rate <= 1 {
		return nil
	}
	var samples, allocations, bytes float64 // the last two are variances
	for block, c := range b {
		p := chance(block, rate)
		variance := float64(c.Allocations) * (1 - p) / p
		samples += float64(c.Allocations) * p
		allocations, bytes = allocations+variance, bytes+variance*float64(block)*float64(block)
	}
	total := b.Total()
	return &report.Sampled{Samples: int64(math.Round(samples)),
		Allocations: interval(total.Allocations, allocations), Bytes: interval(total.Bytes, bytes)}
}

// interval treats an estimate as a scaled Poisson count, whose square root is
// close to normal even when it is small.
func interval(estimate int64, variance float64) report.Interval {
	if variance == 0 {
		return report.Interval{Low: estimate, High: estimate}
	}
	unit := variance / float64(estimate)
	count := float64(estimate) / unit
	low, high := max(math.Sqrt(count)-z95/2, 0), math.Sqrt(count+1)+z95/2
	return report.Interval{Low: int64(low * low * unit), High: int64(math.Ceil(high * high * unit))}
}
