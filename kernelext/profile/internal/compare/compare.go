// Package compare sets a profile against an earlier one, by function and variable.
package compare

import (
	"cmp"
	"math"
	"path"
	"slices"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Side is one of the two.
type Side struct {
	report.Report
	// Wholes has all that each function allocates. It is nil for a saved report.
	Wholes []report.Site
}

type function struct{ folder, name string }

// changes has one for each variable of each function.
type changes map[function]map[string]report.Change

type comparer struct {
	live     bool
	sampling float64 // the variance that it gives to each byte
}

// Compare returns what changed, in what was allocated or in what was in use.
func Compare(before, after Side, live bool) *report.Comparison {
	c := comparer{live, float64(max(before.Rate-1, 0) + max(after.Rate-1, 0))}
	result := &report.Comparison{Before: c.pick(before.Total, before.InUse), After: c.pick(after.Total, after.InUse),
		Changes: []report.Change{}}
	result.Noise = c.noise(result.Before, result.After, programNoise)
	if before.Kinds == nil { // a report of an earlier release has only the sites that grow a slice
		after.Sites = xslices.Filter(after.Sites, func(s report.Site) bool { return s.Via.Grows() })
	}
	all := c.pair(before.Sites, after.Sites)
	if before.Wholes != nil {
		all = c.pair(before.Wholes, after.Wholes).splitInto(all)
	}
	for _, variables := range all {
		for _, change := range variables {
			if abs(growth(change)) > c.noise(change.Before, change.After, siteNoise) {
				result.Changes = append(result.Changes, change)
			}
		}
	}
	slices.SortFunc(result.Changes, func(a, b report.Change) int {
		return cmp.Or(cmp.Compare(growth(b), growth(a)), cmp.Compare(a.String(), b.String()),
			cmp.Compare(a.Variable, b.Variable))
	})
	if a, b := before.Workload, after.Workload; a.Kind != report.Saved && b.Kind != report.Saved &&
		(a.Kind != b.Kind || !slices.Equal(a.Args, b.Args) || !slices.Equal(a.Packages, b.Packages)) {
		result.OtherWork = &a
	}
	if before.Target != after.Target {
		result.OtherTarget = &before.Target
	}
	return result
}

func (c comparer) pick(allocated, inUse report.Cost) report.Cost {
	if c.live {
		return inUse
	}
	return allocated
}

// The same code varies by a hundredth and this many bytes, since the runtime, the
// testing package and the packing of small values do.
const programNoise, siteNoise = 64 << 10, 2 << 10

// noise adds to that four standard deviations of the sampling. If the code is the same, both costs estimate their mean.
func (c comparer) noise(before, after report.Cost, least int64) int64 {
	variance := c.sampling * float64(before.Bytes+after.Bytes) / 2
	return least + max(before.Bytes, after.Bytes)/100 + int64(4*math.Sqrt(variance))
}

// pair matches the sites of both sides. The place of a change is that of its costliest site on the later side.
func (c comparer) pair(before, after []report.Site) changes {
	all := changes{}
	fewestFirst := func(a, b report.Site) int { return cmp.Compare(a.Bytes, b.Bytes) }
	for i, side := range [][]report.Site{before, after} {
		for _, s := range slices.SortedStableFunc(slices.Values(side), fewestFirst) {
			fn, cost := function{path.Dir(s.File), s.Function}, c.pick(s.Cost, s.InUse)
			if all[fn] == nil {
				all[fn] = map[string]report.Change{}
			}
			change := all[fn][s.Variable]
			change.Place, change.Function, change.Variable = s.Place, s.Function, s.Variable
			if i == 0 {
				change.Before = change.Before.Plus(cost)
			} else {
				change.After = change.After.Plus(cost)
			}
			all[fn][s.Variable] = change
		}
	}
	return all
}

// splitInto replaces whole functions with their variables. An earlier heap profile has no variables, so they
// were taken from today's source. That is wrong for a function whose lines have changed, and it shows in
// what is left over at no site. Such a function stays whole.
func (wholes changes) splitInto(parts changes) changes {
	for fn, variables := range wholes {
		whole := variables[""]
		restBefore, restAfter := whole.Before.Bytes, whole.After.Bytes
		for _, part := range parts[fn] {
			restBefore, restAfter = restBefore-part.Before.Bytes, restAfter-part.After.Bytes
			if 10*part.After.Bytes >= 9*whole.After.Bytes && part.After.Bytes > 0 {
				whole.Place, whole.Variable = part.Place, part.Variable
			}
		}
		variables[""] = whole
		if abs(restAfter-restBefore) <= siteNoise+max(restBefore, restAfter)/100 {
			wholes[fn] = parts[fn]
		}
	}
	return wholes
}

func growth(c report.Change) int64 { return c.After.Bytes - c.Before.Bytes }

func abs(n int64) int64 { return max(n, -n) }
