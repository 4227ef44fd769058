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

func (r Result) capsIn(p sim.Place) string {
	i := slices.IndexFunc(r.Elsewhere, func(e Elsewhere) bool { return e.Place == p })
	if i < 0 {
		return "the same"
	}
	caps := listCaps(r.Elsewhere[i].FirstCaps)
	if end := r.Elsewhere[i].EndsAt; end > 0 {
		caps += " and ends at " + doc.Number(end)
	}
	return caps
}

// stackNote says where a slice that stays off the heap would grow otherwise.
func stackNote(d *doc.Doc, models []Result, name namer) {
	differing := xslices.Filter(models, func(g Result) bool { return g.Elsewhere != nil })
	if len(differing) == 0 {
		return
	}
	var note doc.Doc
	buffers := describeAll(differing, func(g Result) string { return describe.Buffer(g.Workload.Conversion) })
	note.Say("A slice that stays off the heap can start in a %s.", strings.Join(buffers, " or a "))
	t := note.Table("first caps", describe.Place(sim.Heap), describe.Place(sim.Stack), describe.Place(sim.Returned))
	allCaps := func(g Result) string { return fmt.Sprint(firstCaps(g.Growth), g.Elsewhere) }
	for _, same := range xslices.GroupBy(differing, allCaps) {
		t.AddRow(name(same), listCaps(firstCaps(same[0].Growth)), same[0].capsIn(sim.Stack),
			same[0].capsIn(sim.Returned))
	}
	d.AddFold("You may see other numbers if the slice stays off the heap", note.Blocks...)
}
