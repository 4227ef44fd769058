package ladder

import (
	"math"
	"math/rand/v2"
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

// Sampled returns how well samples at that rate know the blocks' cost.
func (b Blocks) Sampled(rate int64) *report.Sampled {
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

// fit reads a sampled ladder. Small rungs are often unseen, so it looks for a
// start whose rungs hold the samples, and lists them all.
func (l *Ladder) fit(b Blocks) {
	if b.Sampled(l.Known.Rate).Samples < MinSamples {
		l.Unread = report.FewSamples
		return
	}
	l.Unread = report.ManyStarts
	if l.Known.Spread {
		l.Unread = report.Skips
	}
	for _, start := range append(slices.Clip(l.Known.Caps), 0, l.Rungs[0].Cap/2) {
		if rungs, ok := l.rungsFrom(start); ok {
			l.Rungs, l.Unread, l.Straight = rungs, "", true
			l.settle(steadyFirst, func(samples float64) float64 { return samples })
			return
		}
	}
}

func (l *Ladder) rungsFrom(capacity int64) (rungs []report.Rung, ok bool) {
	for seen := l.Rungs; len(seen) > 0; {
		step := l.Next(capacity)
		rung := report.Rung{Block: max(step.Bytes, PackedBlock), Cap: step.Cap}
		switch {
		case step.Bytes == 0 || step.Bytes > seen[0].Block:
			return nil, false
		case step.Bytes == seen[0].Block:
			rung, seen = seen[0], seen[1:]
		case step.Tiny:
			capacity = step.Cap
			continue
		default:
			rung.Block = step.Bytes
			unseen := int64((1 + z95/2) * (1 + z95/2) / chance(step.Bytes, l.Known.Rate))
			rung.Sampled = &report.Sampled{Allocations: report.Interval{High: unseen}, Bytes: report.Interval{High: unseen * step.Bytes}}
		}
		if rung.From = capacity; len(rungs) == 0 && l.startsEmpty(rung.Block) {
			rung.From = 0
		}
		rungs, capacity = append(rungs, rung), step.Cap
	}
	return rungs, true
}

// settle finds the likeliest counts that never rise from rung to rung, by
// pooling neighbours that do. The first rungs are pooled until they have so many samples.
func (l *Ladder) settle(least float64, draw func(samples float64) float64) {
	type pool struct {
		samples, chance float64
		rungs           int
	}
	var pools []pool
	for _, r := range l.Rungs {
		p := pool{chance: chance(r.Block, l.Known.Rate), rungs: 1}
		p.samples = draw(float64(r.Allocations) * p.chance)
		for n := len(pools); n > 0 && pools[n-1].samples/pools[n-1].chance < p.samples/p.chance || n == 1 && pools[0].samples < least; n-- {
			below := pools[n-1]
			p, pools = pool{p.samples + below.samples, p.chance + below.chance, p.rungs + below.rungs}, pools[:n-1]
		}
		pools = append(pools, p)
	}
	l.reached = nil
	for _, p := range pools {
		l.reached = append(l.reached, slices.Repeat([]int64{int64(math.Round(p.samples / p.chance))}, p.rungs)...)
	}
	for i, n := range l.reached {
		l.Rungs[i].Ended = n - l.passing(i)
	}
}

func (l Ladder) passing(rung int) int64 {
	if rung+1 < len(l.reached) {
		return l.reached[rung+1]
	}
	return 0
}

// Spread returns the 95% interval of a figure of a sampled ladder, over
// ladders that could have given the same samples.
func (l Ladder) Spread(figure func(Ladder) int64) report.Interval {
	const draws = 200
	random := rand.New(rand.NewPCG(1, 2)) // the same profile gives the same report
	figures := make([]int64, draws)
	l.Rungs = slices.Clone(l.Rungs)
	for i := range figures {
		l.settle(0, func(samples float64) float64 {
			return math.Pow(math.Sqrt(samples+0.375)+random.NormFloat64()/2, 2)
		})
		figures[i] = figure(l)
	}
	slices.Sort(figures)
	return report.Interval{Low: figures[draws/40], High: figures[draws-1-draws/40]}
}

// SamplesWithin returns the samples of a sampled ladder's rungs up to a capacity.
func (l Ladder) SamplesWithin(capacity int64) (samples int64) {
	for _, r := range l.Rungs {
		if r.Cap <= capacity {
			samples += r.Sampled.Samples
		}
	}
	return samples
}
