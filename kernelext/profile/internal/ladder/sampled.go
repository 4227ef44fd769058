package ladder

import (
	"math"
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// MinSamples is the fewest samples from which a ladder is read.
const MinSamples = 30

// steadyFirst is the fewest samples that the number of slices is told from. One
// sample of a small block stands for thousands of slices.
const steadyFirst = 25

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

// pooled returns the likeliest numbers of slices on the rungs that never rise from one
// to the next, by pooling the samples of neighbours that do.
func pooled(rungs []report.Rung, rate int64) (reached []int64) {
	type pool struct {
		samples, chance float64
		rungs           int
	}
	var pools []pool
	for _, r := range rungs {
		p := pool{float64(r.Allocations) * chance(r.Block, rate), chance(r.Block, rate), 1}
		for n := len(pools); n > 0; n-- {
			below := pools[n-1]
			rises, unsteady := below.samples/below.chance < p.samples/p.chance, n == 1 && below.samples < steadyFirst
			if !rises && !unsteady {
				break
			}
			p, pools = pool{p.samples + below.samples, p.chance + below.chance, p.rungs + below.rungs}, pools[:n-1]
		}
		pools = append(pools, p)
	}
	for _, p := range pools {
		reached = append(reached, slices.Repeat([]int64{int64(math.Round(p.samples / p.chance))}, p.rungs)...)
	}
	return reached
}
