package bench

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Result is the timings of some cases, and what follows from them.
type Result struct {
	Machine
	Rows     []Row     `json:"rows"`     // by size, then in the order of the cases
	Verdicts []Verdict `json:"verdicts"` // one for each pair that differs
	Problems []Problem `json:"problems,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`
	Samples  []Sample  `json:"samples"` // those of a row are in the order of their rounds
}

// Machine is where timings were measured. What is not known is zero.
type Machine struct {
	Go         string `json:"go"` // such as "go1.26.8"
	OS         string `json:"os"`
	Arch       string `json:"arch"`
	CPU        string `json:"cpu"`
	GOMAXPROCS int    `json:"gomaxprocs"`
}

// Sample is the mean cost of some calls in a row: one line of go test -bench.
type Sample struct {
	Case  string  `json:"case"`
	N     int     `json:"n"`
	Calls int     `json:"calls"`
	Ns    float64 `json:"ns"`
	// Bytes and Allocs are -1 if they were not measured, as in go test without -benchmem.
	Bytes  int64 `json:"bytes"`
	Allocs int64 `json:"allocs"`
}

// Row is the cost of one call of a case at one size.
type Row struct {
	Case string `json:"case"`
	N    int    `json:"n"`
	// Ns is the geometric mean of the samples. Low and High bound it with 95%
	// confidence, but lie within the samples' range.
	Ns   float64 `json:"ns"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Bytes and Allocs are the medians of the samples.
	Bytes  int64 `json:"bytes"`
	Allocs int64 `json:"allocs"`
}

// Interval is an estimate, Mid, with the least and the most that the samples allow.
type Interval struct {
	Low  float64 `json:"low"`
	Mid  float64 `json:"mid"`
	High float64 `json:"high"`
}

// Verdict says how many times as fast one case is as another.
type Verdict struct {
	N      int    `json:"n"`
	Faster string `json:"faster"`
	Slower string `json:"slower"`
	Interval
}

// Problem is what went wrong with a case, from the size N on.
type Problem struct {
	Case   string `json:"case"`
	N      int    `json:"n"`
	Kind   string `json:"kind"`
	Detail string `json:"detail,omitempty"`
}

// The kinds of [Problem]. After the last two, the case has no more rows.
const (
	Differs = "differs" // its result is not that of the case in Detail
	Failed  = "failed"  // it panicked with Detail
	TooSlow = "too slow"
)

const (
	// falseAlarms is the chance that any ratio of a whole result lies outside its interval.
	falseAlarms = 0.04
	// leastDifference is the ratio that a verdict must exceed. Two copies of one
	// function can differ by less, through their places in memory.
	leastDifference = 1.03
)

// Differs reports whether a speedup is clearly above 1.
func (speedup Interval) Differs() bool { return speedup.Low > leastDifference }

// Has reports whether a case was timed at a size.
func (r Result) Has(name string, n int) bool {
	return slices.ContainsFunc(r.Rows, func(row Row) bool { return row.N == n && row.Case == name })
}

// Row returns the row of a case at a size. It panics if there is none.
func (r Result) Row(name string, n int) Row { return rowOf(r.samplesOf(name, n)) }

// Speedup returns how many times as fast the case a is as the case b, at a size.
// The intervals of all pairs hold together, with 96% confidence. With a single
// sample, the interval is from 0 to +Inf. It panics if a case has no row there.
func (r Result) Speedup(a, b string, n int) Interval {
	as, bs := r.samplesOf(a, n), r.samplesOf(b, n)
	// Samples of one round are compared with each other, which cancels a change in the machine's load.
	ratios := make([]float64, min(len(as), len(bs)))
	for i := range ratios {
		ratios[i] = bs[i].Ns / as[i].Ns
	}
	pairs := 0
	for _, rows := range r.BySize() {
		pairs += len(rows) * (len(rows) - 1) / 2
	}
	return geometricMean(ratios, 1-falseAlarms/float64(max(pairs, 1)))
}

// BySize returns the rows of each size.
func (r Result) BySize() [][]Row {
	return xslices.GroupBy(r.Rows, func(row Row) string { return fmt.Sprint(row.N) })
}

func (r Result) samplesOf(name string, n int) (samples []Sample) {
	for _, s := range r.Samples {
		if s.N == n && s.Case == name {
			samples = append(samples, s)
		}
	}
	if samples == nil {
		panic(fmt.Errorf("bench: no case %q was timed at n = %d", name, n))
	}
	return samples
}

// geometricMean takes logarithms, because noise multiplies a time.
func geometricMean(values []float64, confidence float64) Interval {
	logs := benchmath.NewSample(xslices.Map(values, math.Log), &benchmath.DefaultThresholds)
	mean := benchmath.AssumeNormal.Summary(logs, confidence)
	return Interval{math.Exp(mean.Lo), math.Exp(mean.Center), math.Exp(mean.Hi)}
}

// conclude works out the rows and the verdicts from the samples.
func (r *Result) conclude() error {
	byRow := xslices.GroupBy(r.Samples, func(s Sample) string { return fmt.Sprint(s.N, " ", s.Case) })
	r.Rows = xslices.Map(byRow, rowOf)
	if len(r.Rows) > MaxRows {
		return errTooMany
	}
	slices.SortStableFunc(r.Rows, func(a, b Row) int { return cmp.Compare(a.N, b.N) })
	for _, rows := range r.BySize() {
		for _, a := range rows {
			for _, b := range rows {
				if speedup := r.Speedup(a.Case, b.Case, a.N); speedup.Differs() {
					r.Verdicts = append(r.Verdicts, Verdict{a.N, a.Case, b.Case, speedup})
				}
			}
		}
	}
	return nil
}

func rowOf(samples []Sample) Row {
	// The lower median, since whatever else the program allocates is added to a sample.
	median := func(count func(Sample) int64) int64 {
		return slices.Sorted(slices.Values(xslices.Map(samples, count)))[(len(samples)-1)/2]
	}
	times := xslices.Map(samples, func(s Sample) float64 { return s.Ns })
	ns := geometricMean(times, 0.95)
	return Row{
		Case: samples[0].Case, N: samples[0].N,
		Ns: ns.Mid, Low: max(ns.Low, slices.Min(times)), High: min(ns.High, slices.Max(times)),
		Bytes:  median(func(s Sample) int64 { return s.Bytes }),
		Allocs: median(func(s Sample) int64 { return s.Allocs }),
	}
}
