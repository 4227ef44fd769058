// Package compare sets a profile against an earlier one, by function and variable.
package compare

import (
	"cmp"
	"math"
	"path"
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Side is one of the two.
type Side struct {
	report.Report
	// Wholes is nil for a saved report.
	Wholes map[sites.Function]sites.Whole
}

type key struct {
	sites.Function
	variable string
}

type comparer struct {
	sides   [2]Side
	live    bool
	changes map[key]*report.Change
}

// Compare returns what changed, in what was allocated or in what was in use.
func Compare(before, after Side, live bool) *report.Comparison {
	c := comparer{sides: [2]Side{before, after}, live: live, changes: map[key]*report.Change{}}
	result := &report.Comparison{Before: c.pick(before.Total, before.InUse), After: c.pick(after.Total, after.InUse),
		Changes: []report.Change{}}
	result.Noise = c.noise(result.Before, result.After, programNoise)
	c.matchSites()
	if before.Wholes != nil {
		c.fallBackOnFunctions()
	}
	for _, change := range c.changes {
		if abs(change.After.Bytes-change.Before.Bytes) > c.noise(change.Before, change.After, siteNoise) {
			result.Changes = append(result.Changes, *change)
		}
	}
	slices.SortFunc(result.Changes, func(a, b report.Change) int {
		return cmp.Or(cmp.Compare(b.After.Bytes-b.Before.Bytes, a.After.Bytes-a.Before.Bytes),
			cmp.Compare(a.String(), b.String()), cmp.Compare(a.Variable, b.Variable))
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

func (c *comparer) pick(allocated, inUse report.Cost) report.Cost {
	if c.live {
		return inUse
	}
	return allocated
}

// The same code varies by a hundredth and this many bytes, since the runtime, the
// testing package and the packing of small values do.
const programNoise, siteNoise = 64 << 10, 2 << 10

// noise adds to that four standard deviations of the sampling.
func (c *comparer) noise(before, after report.Cost, least int64) int64 {
	var variance float64
	for _, side := range c.sides {
		if side.Rate > 1 { // if the code is the same, both estimate their mean
			variance += float64(side.Rate) * float64(before.Bytes+after.Bytes) / 2
		}
	}
	return least + max(before.Bytes, after.Bytes)/100 + int64(4*math.Sqrt(variance))
}

func (c *comparer) matchSites() {
	// A report from before there were other sites has only those that grow a slice.
	growersOnly := c.sides[0].Kinds == nil
	for i, side := range c.sides {
		fewestFirst := func(a, b report.Site) int { return cmp.Compare(a.Bytes, b.Bytes) }
		for _, s := range slices.SortedStableFunc(slices.Values(side.Sites), fewestFirst) {
			if s.Via.Grows() || !growersOnly {
				c.add(key{sites.Function{Folder: path.Dir(s.File), Name: s.Function}, s.Variable}, i, s.Place,
					c.pick(s.Cost, s.InUse))
			}
		}
	}
}

// add counts a cost on one side. The last place that it is given stands.
func (c *comparer) add(k key, side int, at report.Place, cost report.Cost) {
	if c.changes[k] == nil {
		c.changes[k] = &report.Change{Function: k.Name, Variable: k.variable}
	}
	change := c.changes[k]
	if change.Place = at; side == 0 {
		change.Before = change.Before.Plus(cost)
	} else {
		change.After = change.After.Plus(cost)
	}
}

// fallBackOnFunctions is for an earlier heap profile, which has no variables. They were
// taken from today's source, and that is wrong for a function whose lines have changed.
// It shows in what is left over at no site. Such a function is compared as a whole.
func (c *comparer) fallBackOnFunctions() {
	parts := map[sites.Function][]key{}
	for _, side := range c.sides {
		for fn := range side.Wholes {
			parts[fn] = nil
		}
	}
	for k := range c.changes {
		parts[k.Function] = append(parts[k.Function], k)
	}
	for fn, keys := range parts {
		was, is := c.sides[0].Wholes[fn], c.sides[1].Wholes[fn]
		whole := report.Change{Place: cmp.Or(is.Place, was.Place), Function: fn.Name,
			Before: c.pick(was.Cost, was.InUse), After: c.pick(is.Cost, is.InUse)}
		restBefore, restAfter := whole.Before, whole.After
		for _, k := range keys {
			part := c.changes[k]
			restBefore, restAfter = restBefore.Minus(part.Before), restAfter.Minus(part.After)
			if 10*part.After.Bytes >= 9*whole.After.Bytes && part.After.Bytes > 0 {
				whole.Place, whole.Variable = part.Place, part.Variable
			}
		}
		if abs(restAfter.Bytes-restBefore.Bytes) > siteNoise+max(restBefore.Bytes, restAfter.Bytes)/100 {
			for _, k := range keys {
				delete(c.changes, k)
			}
			c.changes[key{fn, ""}] = &whole
		}
	}
}

func abs(n int64) int64 { return max(n, -n) }
