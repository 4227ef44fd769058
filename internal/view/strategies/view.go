package strategies

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
)

var places = map[sim.Place]string{
	sim.Heap:     "on the heap",
	sim.Stack:    "never escapes",
	sim.Returned: "escapes only by return",
}

var sliceIn = map[sim.Place]string{
	sim.Heap:     "a slice that is stored or printed as it grows",
	sim.Stack:    "a slice that never escapes",
	sim.Returned: "a slice that is built and then returned",
}

func document(c Result) doc.Doc {
	d := doc.Doc{
		Title: doc.Sprintf("Ways to build %s of %s, of len %d to %d (median %s)", doc.Count(c.Slices, "slice"),
			describe.Slice(c.Elem), c.Shortest, c.Longest, halves(c.Median)),
		Label: describe.PolicyLabel(c.Source, c.Target, c.Policy, places[c.Place], describe.Elem(c.Elem)),
	}
	d.Record("source", "go", "arch", "type", "strategy", "allocations", "allocated", "copied", "place", "policy")
	chart := &doc.Chart{X: "bytes allocated", Alt: "Bar chart of the bytes that each strategy allocates."}
	d.Add(doc.Block{Chart: chart})
	t := d.Table("strategy", "allocations", "allocated", "copied")
	for _, s := range c.Strategies {
		d.Record(c.Source, describe.Release(c.Target, c.Policy), c.Target.Arch, c.Elem.Name, s.Name, s.Allocations,
			s.Allocated, s.Copied, c.Place, c.Policy.String())
		t.AddRowf("%s | %d | %d B | %d B", s.Name, s.Allocations, s.Allocated, s.Copied)
		chart.Bars = append(
			chart.Bars,
			doc.Bar{
				Name:  s.Name,
				Value: float64(s.Allocated),
				Tip:   doc.Sprintf("%s\n%d B in %s", s.Name, s.Allocated, doc.Count(s.Allocations, "allocation")),
			},
		)
	}
	advise(&d, c)
	qualify(&d, c)
	if c.Place == sim.Stack {
		d.Say("Only the heap is counted. A make of a constant cap stays on the stack up to %s.",
			doc.Size(sim.MaxStackMake))
	}
	describe.LibraryBytes(&d, c.Policy)
	sayOrigin(&d, c.Site)
	return d
}

// halves writes a number that is whole or ends in .5.
func halves(n float64) string {
	if whole := int64(n); float64(whole) != n {
		return doc.Number(whole) + ".5"
	}
	return doc.Number(int64(n))
}

func makeCall(c Result, capacity int64) string {
	return fmt.Sprintf("make(%s, 0, %d)", describe.Slice(c.Elem), capacity)
}

func advise(d *doc.Doc, c Result) {
	among := "Of all fixed starting capacities"
	if !c.Exhaustive {
		among = "Of a sample of fixed starting capacities (there are too many to try all)"
	}
	fromNil := c.Strategy(sim.FromNil).Allocated
	if c.BestCap == 0 {
		d.Say("%s, none beats the %d B of starting from nil.", among, fromNil)
		return
	}
	d.Say("%s, %s allocates the fewest bytes: %d B, against %d B from nil.",
		among, makeCall(c, c.BestCap), c.Strategy(sim.BestFixed).Allocated, fromNil)
}

// qualify names each other place in which the advice would allocate more, with both numbers.
func qualify(d *doc.Doc, c Result) {
	for _, e := range c.Elsewhere {
		fixed, fromNil := e.Fixed.Allocated, e.FromNil.Allocated
		switch {
		case c.BestCap > 0 && fixed > fromNil:
			d.Alert("For %s, that make loses on Go %v: it allocates %d B, and starting from nil only %d B. %s",
				sliceIn[e.Place], c.Target.Go, fixed, fromNil, whyItLoses(c.Place))
		case c.BestCap == 0 && fixed < fromNil:
			d.Say("For %s, nil loses: it allocates %d B, and %s only %d B.", sliceIn[e.Place], fromNil,
				makeCall(c, e.Fixed.Cap), fixed)
		}
	}
}

func whyItLoses(advisedFor sim.Place) string {
	if advisedFor == sim.Stack {
		return "There the make takes a heap block."
	}
	return "There a slice from nil starts in a stack buffer."
}

func sayOrigin(d *doc.Doc, site *Site) {
	switch {
	case site == nil:
	case site.Counted:
		d.Say("The lengths were counted at %s.", site.Place)
	default:
		d.Say("The lengths are estimates: the profile tells between which capacities each slice at %s ended, "+
			"and they are spread evenly there.", site.Place)
	}
}
