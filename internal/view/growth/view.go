package growth

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/lists"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
)

const stepRowsShown = 40 // in all; JSON and CSV have every row

func document(all []Result, look view.Look) (doc.Doc, error) {
	chart, err := chartOf(all, look)
	if err != nil {
		return doc.Doc{}, err
	}
	d := doc.Doc{Title: title(all), Label: label(all), Data: [][]any{describe.StepHead}}
	d.Add(doc.Block{Chart: chart})
	for _, g := range all {
		for _, s := range g.Steps {
			describe.RecordStep(&d, sim.Appended{Source: g.Source, Target: g.Target, Elem: g.Elem, Place: g.Workload.Place, Step: s})
		}
	}
	name := namer(all)
	models := slices.DeleteFunc(slices.Clone(all), isMeasured)
	sayStarts(&d, models, name)
	totals(&d, models, name)
	for _, g := range all {
		if isMeasured(g) {
			agreement(&d, g)
		}
	}
	stackNote(&d, models, name)
	d.Add(doc.Block{Fold: stepTables(all, name)})
	return d, nil
}

func isMeasured(g Result) bool { return g.Source == sim.Measured }

func targetsOf(all []Result) []sim.Target {
	return lists.Map(all, func(g Result) sim.Target { return g.Target })
}

func describeAll(all []Result, describe func(Result) string) []string {
	return lists.Distinct(lists.Map(all, describe))
}

func title(all []Result) string {
	return fmt.Sprintf("Growing a %s %s", doc.List(describeAll(all, func(g Result) string { return describe.Slice(g.Elem) })),
		strings.Join(describeAll(all, describeWorkload), "; "))
}

func describeWorkload(g Result) string {
	w, text := g.Workload, ""
	if w.Conversion != "" {
		text = fmt.Sprintf("from a string %s, at len %s, ", w.Conversion, doc.Number(w.Len))
	} else if w.Cap > 0 {
		text = fmt.Sprintf("from len %s, cap %s ", doc.Number(w.Len), doc.Number(w.Cap))
	}
	if text += "to " + doc.Count(w.N, "element"); w.Batch > 1 {
		text += fmt.Sprintf(", %s at a time", doc.Number(w.Batch))
	}
	return text
}

func label(all []Result) string {
	parts := lists.Map(lists.GroupBy(all, func(g Result) string { return string(g.Source) }), func(same []Result) string {
		return string(same[0].Source) + " · " + describe.Targets(targetsOf(same))
	})
	parts = append(parts, describeAll(all, func(g Result) string { return describe.Place(g.Workload.Place) })...)
	return strings.Join(append(parts, describeAll(all, func(g Result) string { return describe.Elem(g.Elem) })...), " · ")
}

// namer returns a function that names some of the growths by their targets and
// by whatever else tells them from the rest.
func namer(all []Result) func([]Result) string {
	traits := slices.DeleteFunc([]func(Result) string{
		func(g Result) string { return string(g.Source) },
		func(g Result) string {
			if g.Elem.Name == "" {
				return describe.Elem(g.Elem)
			}
			return describe.Slice(g.Elem)
		},
		func(g Result) string { return describe.Place(g.Workload.Place) },
		describeWorkload,
	}, func(trait func(Result) string) bool { return len(describeAll(all, trait)) == 1 })
	prefix := func(g Result) (text string) {
		for _, trait := range traits {
			text += trait(g) + ", "
		}
		return text
	}
	return func(some []Result) string {
		return doc.OneLine(strings.Join(lists.Map(lists.GroupBy(some, prefix), func(same []Result) string {
			return prefix(same[0]) + describe.Targets(targetsOf(same))
		}), "; "))
	}
}

func sayStarts(d *doc.Doc, models []Result, name func([]Result) string) {
	why := func(g Result) string {
		if g.Start == nil {
			return ""
		}
		return describe.WhyStart(g.Workload.Conversion, *g.Start)
	}
	for _, same := range lists.GroupBy(models, why) {
		switch start := why(same[0]); {
		case start == "":
		case len(same) == len(models):
			d.Say("%s. The totals count only the appends.", start)
		default:
			d.Say("%s: %s.", name(same), start)
		}
	}
}

func totals(d *doc.Doc, models []Result, name func([]Result) string) {
	groups := lists.GroupBy(models, describeTotals)
	if len(groups) < 2 {
		for _, same := range groups {
			d.Say("%s", describeTotals(same[0]))
		}
		return
	}
	t := d.Table("on", "reallocations", "allocated", "copied", "last cap", "one make instead")
	for _, same := range groups {
		g := same[0]
		t.AddRow(name(same), doc.Number(g.Reallocations), doc.Size(g.Allocated), doc.Size(g.Copied), doc.Number(g.Cap), doc.Size(g.OneMake))
	}
}

func describeTotals(g Result) string {
	if g.Elem.Size == 0 {
		return fmt.Sprintf("Zero-size elements allocate nothing: cap follows len, and ends at %s.", doc.Number(g.Cap))
	}
	text := fmt.Sprintf("%s, %s allocated and %s copied, ending at cap %s.", doc.Count(g.Reallocations, "reallocation"), doc.Size(g.Allocated), doc.Size(g.Copied), doc.Number(g.Cap))
	if g.AtReturn > 0 {
		text += " The block is taken at the return, where the slice leaves its stack buffer."
	}
	if g.OneMake > 0 {
		text += fmt.Sprintf(" One make of %s takes %s and copies nothing.", doc.Number(g.Workload.N), doc.Size(g.OneMake))
	}
	return text
}

func agreement(d *doc.Doc, measured Result) {
	switch {
	case measured.AgreesWithModel == nil:
		d.Say("Real appends on %v ended at cap %s.", measured.Target, doc.Number(measured.Cap))
	case *measured.AgreesWithModel:
		d.Say("Real appends on %v gave the same capacities as the model.", measured.Target)
	default:
		d.Alert("Real appends on %v gave other capacities than the model. The measured ones are right.", measured.Target)
	}
}

func stepTables(all []Result, name func([]Result) string) *doc.Fold {
	var d doc.Doc
	groups := lists.GroupBy(all, func(g Result) string { return fmt.Sprint(g.Source, g.Steps) })
	for _, same := range groups {
		if len(groups) > 1 {
			d.Add(doc.Block{Heading: name(same)})
		}
		t := d.Table("len", "cap", "rule", "guess", "asked", "header", "rounded to", "block", "waste")
		for _, s := range same[0].Steps {
			t.AddRow(doc.Number(s.Need), doc.Number(s.Cap), string(s.Rule), doc.Number(s.Guess), doc.Size(s.Asked), doc.Size(s.Header), describe.BlockName(s.Block), doc.Size(s.Bytes), doc.Size(s.Waste))
		}
		if isMeasured(same[0]) {
			t.Head = t.Head[:2]
			t.Rows = lists.Map(t.Rows, func(r doc.Row) doc.Row { return doc.Row{Cells: r.Cells[:2]} })
		}
		t.Shorten(max(2, stepRowsShown/len(groups)))
	}
	return &doc.Fold{Summary: "The reallocations as a table", Blocks: d.Blocks}
}
