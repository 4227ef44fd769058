package growth

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
)

func listCaps(caps []int64) string { return fmt.Sprint(xslices.Map(caps, doc.Number)) }

func (e Elsewhere) describe() string {
	if e.EndsAt > 0 {
		return listCaps(e.FirstCaps) + " and ends at " + doc.Number(e.EndsAt)
	}
	return listCaps(e.FirstCaps)
}

func (r Result) capsIn(place sim.Place) string {
	if i := slices.IndexFunc(r.Elsewhere, func(e Elsewhere) bool { return e.Place == place }); i >= 0 {
		return r.Elsewhere[i].describe()
	}
	return "the same"
}

// stackNote says where a slice that stays off the heap would grow otherwise.
func stackNote(d *doc.Doc, models []Result, name func([]Result) string) {
	differing := slices.DeleteFunc(slices.Clone(models), func(g Result) bool { return g.Elsewhere == nil })
	groups := xslices.GroupBy(differing, func(g Result) string { return fmt.Sprint(firstCaps(g.Growth), g.Elsewhere) })
	if len(groups) == 1 {
		g := differing[0]
		others := xslices.Map(g.Elsewhere, func(e Elsewhere) string { return describe.SliceIn[e.Place] + " gets " + e.describe() })
		d.Say("You may see other numbers on %s, which has a %s. Where the heap starts with caps %s, %s.",
			describe.Targets(targetsOf(differing)), describe.Buffer(g.Workload.Conversion), listCaps(firstCaps(g.Growth)), doc.List(others))
	} else if len(groups) > 1 {
		d.Say("You may see other numbers: a slice that stays off the heap can start in a %s.",
			strings.Join(describeAll(differing, func(g Result) string { return describe.Buffer(g.Workload.Conversion) }), " or a "))
		t := d.Table("first caps", describe.Place(sim.Heap), describe.Place(sim.Stack), describe.Place(sim.Returned))
		for _, same := range groups {
			t.AddRow(name(same), listCaps(firstCaps(same[0].Growth)), same[0].capsIn(sim.Stack), same[0].capsIn(sim.Returned))
		}
	}
}
