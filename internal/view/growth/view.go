package growth

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
)

const stepRowsShown = 40 // in all; JSON and CSV have every row

func document(all []Result, look view.Look) (doc.Doc, error) {
	look.Metric = cmp.Or(look.Metric, Capacity)
	drawn, err := plotted(all, look.Metric)
	if err != nil {
		return doc.Doc{}, err
	}
	d := doc.Doc{Title: title(all), Label: label(drawn), Data: [][]any{describe.StepHead}}
	d.Add(doc.Block{Chart: chartOf(drawn, look)})
	var left []view.LeftOut
	for _, g := range all {
		left = append(left, g.LeftOut...)
		for _, s := range reallocations(g) {
			describe.RecordStep(
				&d,
				sim.Appended{
					Source: g.Source,
					Target: g.Target,
					Elem:   g.Elem,
					Place:  g.Workload.Place,
					Via:    g.Workload.Via,
					Policy: g.Workload.Policy,
					Grow:   s == g.Reserved,
					Step:   s,
				},
			)
		}
	}
	describe.LeftOut(&d, left)
	name := namerOf(all)
	models := slices.DeleteFunc(slices.Clone(all), isMeasured)
	sayStarts(&d, models, name)
	totals(&d, models, name)
	if slices.ContainsFunc(models, func(g Result) bool { return g.StartBytes > 0 }) {
		starts := describeAll(models, func(g Result) string { return doc.Size(g.StartBytes) })
		d.Say("The bytes allocated include the starting array: %s.", strings.Join(starts, " or "))
	}
	for _, g := range xslices.Filter(all, isMeasured) {
		agreement(&d, g)
	}
	if len(drawn) < len(all) {
		d.Say("This runtime did not tell the blocks of the real appends, so all of this chart is simulated.")
	}
	describe.LibraryBytes(&d, xslices.Map(models, func(g Result) sim.Policy { return g.Workload.Policy })...)
	stackNote(&d, models, name)
	d.Add(doc.Block{Fold: stepTables(all, name)})
	return d, nil
}

func isMeasured(g Result) bool { return g.Source == sim.Measured }

// lacksBytes reports whether a growth was measured on a runtime that does not tell its blocks.
func lacksBytes(g Result) bool { return g.Reallocations > 0 && g.Allocated == 0 }

// reallocations is the steps, after the call of Grow if that allocates.
func reallocations(g Result) []sim.Step {
	if g.Reserved.Cap > 0 {
		return append([]sim.Step{g.Reserved}, g.Steps...)
	}
	return g.Steps
}

func sayStarts(d *doc.Doc, models []Result, name namer) {
	why := func(g Result) string {
		if g.Start == nil {
			return ""
		}
		return describe.WhyStart(g.Workload.Conversion, *g.Start)
	}
	for _, same := range xslices.GroupBy(models, why) {
		switch start := why(same[0]); {
		case start == "":
		case len(same) == len(models):
			d.Say("%s.", start)
		default:
			d.Say("%s: %s.", name(same), start)
		}
	}
}

func totals(d *doc.Doc, models []Result, name namer) {
	if hasPolicy(models) {
		comparePolicies(d, models, name)
		return
	}
	groups := xslices.GroupBy(models, describeTotals)
	if len(groups) < 2 {
		for _, same := range groups {
			d.Say("%s", describeTotals(same[0]))
		}
		return
	}
	t := d.Table("on", "reallocations", "allocated", "copied", "last cap", "one make instead")
	for _, same := range groups {
		g := same[0]
		t.AddRowf("%s | %d | %d B | %d B | %d | %d B", name(same), g.Reallocations, g.allocatedInAll(), g.Copied, g.Cap,
			g.OneMake)
	}
}

func comparePolicies(d *doc.Doc, models []Result, name namer) {
	cells := func(g Result) []string {
		allocations := g.Reallocations + min(g.StartBytes, 1)
		return []string{
			doc.Number(allocations),
			doc.Size(g.allocatedInAll()),
			doc.Size(g.Copied),
			fmt.Sprintf("%.1f%%", 100*g.MeanUnused),
			doc.Number(g.Cap),
		}
	}
	t := d.Table("policy", "allocations", "allocated", "copied", "average unused", "last cap")
	rowText := func(g Result) string { return fmt.Sprint(g.Workload.Policy, cells(g)) }
	for _, same := range xslices.GroupBy(models, rowText) {
		t.AddRow(append([]string{name(same)}, cells(same[0])...)...)
	}
	d.Say("Average unused is the share of the capacity that holds no element, over all the appends.")
}

// allocatedInAll includes the array that the slice starts with.
func (r Result) allocatedInAll() int64 { return r.StartBytes + r.Allocated }

func describeTotals(g Result) string {
	if g.Elem.Size == 0 {
		return doc.Sprintf("Zero-size elements allocate nothing: cap follows len, and ends at %d.", g.Cap)
	}
	text := doc.Sprintf("%s, %d B allocated and %d B copied, ending at cap %d.",
		doc.Count(g.Reallocations, "reallocation"), g.allocatedInAll(), g.Copied, g.Cap)
	if g.AtReturn > 0 {
		text += " The block is taken at the return, where the slice leaves its stack buffer."
	}
	if g.OneMake > 0 {
		text += doc.Sprintf(" One make of %d takes %d B and copies nothing.", g.Workload.N, g.OneMake)
	}
	return text
}

func agreement(d *doc.Doc, measured Result) {
	calls := "appends"
	if via := measured.Workload.Via; via != sim.ViaAppend {
		calls = "writes to a " + via.Name()
	}
	switch {
	case measured.AgreesWithModel == nil:
		d.Say("Real %s on %v ended at cap %d.", calls, measured.Target, measured.Cap)
	case *measured.AgreesWithModel && lacksBytes(measured):
		d.Say("Real %s on %v gave the same capacities as the model.", calls, measured.Target)
	case *measured.AgreesWithModel:
		d.Say("Real %s on %v gave the same capacities as the model, in the same blocks: %d B in all.",
			calls, measured.Target, measured.allocatedInAll())
	default:
		d.Alert("Real %s on %v gave other capacities or blocks than the model. The measured ones are right.",
			calls, measured.Target)
	}
}

func stepTables(all []Result, name namer) *doc.Fold {
	var d doc.Doc
	groups := xslices.GroupBy(all, func(g Result) string { return fmt.Sprint(g.Source, reallocations(g)) })
	for _, same := range groups {
		if len(groups) > 1 {
			d.Add(doc.Block{Heading: name(same)})
		}
		t := d.Table("len", "cap", "rule", "guess", "asked", "header", "rounded to", "block", "waste")
		for i, s := range reallocations(same[0]) {
			length := doc.Number(s.Need)
			if i == 0 && same[0].Reserved.Cap > 0 {
				length = "Grow"
			}
			t.AddRowf("%s | %d | %s | %d | %d B | %d B | %s | %d B | %d B", length, s.Cap, s.Rule, s.Guess, s.Asked,
				s.Header, describe.BlockName(s.Block), s.Bytes, s.Waste)
		}
		if isMeasured(same[0]) {
			measured := func(cells []string) []string { // without the guess
				if lacksBytes(same[0]) {
					return cells[:2]
				}
				return slices.Delete(cells, 2, 5)
			}
			t.Head = measured(t.Head)
			t.Rows = xslices.Map(t.Rows, func(r doc.Row) doc.Row { return doc.Row{Cells: measured(r.Cells)} })
		}
		t.Shorten(max(2, stepRowsShown/len(groups)))
	}
	return &doc.Fold{Summary: "The reallocations as a table", Blocks: d.Blocks}
}
