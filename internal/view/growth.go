package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/query"
	"github.com/slicelab/slicelab/sim"
)

const stepRowsShown = 40 // in all; JSON and CSV have every row

func growthDoc(all []sim.Growth, look query.Look) (Doc, error) {
	chart, err := growthChart(all, look)
	if err != nil {
		return Doc{}, err
	}
	d := Doc{Title: growthTitle(all), Label: growthLabel(all), Data: [][]any{stepHead}}
	d.add(Block{Chart: chart})
	for _, g := range all {
		for _, s := range g.Steps {
			d.recordStep(sim.Appended{Source: g.Source, Target: g.Target, Elem: g.Elem, Place: g.Workload.Place, Step: s})
		}
	}
	name := namer(all)
	models := slices.DeleteFunc(slices.Clone(all), isMeasured)
	d.sayStarts(models, name)
	d.totals(models, name)
	for _, g := range all {
		if isMeasured(g) {
			d.agreement(g, models)
		}
	}
	d.stackNote(models, name)
	d.add(Block{Fold: stepTables(all, name)})
	return d, nil
}

func isMeasured(g sim.Growth) bool { return g.Source == sim.Measured }

func targetsOf(all []sim.Growth) []sim.Target {
	return mapped(all, func(g sim.Growth) sim.Target { return g.Target })
}

func describeAll(all []sim.Growth, describe func(sim.Growth) string) []string {
	return distinct(mapped(all, describe))
}

func growthTitle(all []sim.Growth) string {
	return fmt.Sprintf("Growing a %s %s", list(describeAll(all, func(g sim.Growth) string { return sliceOf(g.Elem) })),
		strings.Join(describeAll(all, describeWorkload), "; "))
}

func describeWorkload(g sim.Growth) string {
	w, text := g.Workload, ""
	if w.Conversion != "" {
		text = fmt.Sprintf("from a string %s, at len %s, ", w.Conversion, Number(w.Len))
	} else if w.Cap > 0 {
		text = fmt.Sprintf("from len %s, cap %s ", Number(w.Len), Number(w.Cap))
	}
	if text += "to " + count(w.N, "element"); w.Batch > 1 {
		text += fmt.Sprintf(", %s at a time", Number(w.Batch))
	}
	return text
}

func growthLabel(all []sim.Growth) string {
	parts := mapped(groupBy(all, func(g sim.Growth) string { return string(g.Source) }), func(same []sim.Growth) string {
		return string(same[0].Source) + " · " + nameTargets(targetsOf(same))
	})
	parts = append(parts, describeAll(all, func(g sim.Growth) string { return describePlace(g.Workload.Place) })...)
	return strings.Join(append(parts, describeAll(all, func(g sim.Growth) string { return describeElem(g.Elem) })...), " · ")
}

// namer returns a function that names some of the growths by their targets and
// by whatever else tells them from the rest.
func namer(all []sim.Growth) func([]sim.Growth) string {
	traits := slices.DeleteFunc([]func(sim.Growth) string{
		func(g sim.Growth) string { return string(g.Source) },
		func(g sim.Growth) string {
			if g.Elem.Name == "" {
				return describeElem(g.Elem)
			}
			return sliceOf(g.Elem)
		},
		func(g sim.Growth) string { return describePlace(g.Workload.Place) },
		describeWorkload,
	}, func(trait func(sim.Growth) string) bool { return len(describeAll(all, trait)) == 1 })
	prefix := func(g sim.Growth) (text string) {
		for _, trait := range traits {
			text += trait(g) + ", "
		}
		return text
	}
	return func(some []sim.Growth) string {
		return oneLine(strings.Join(mapped(groupBy(some, prefix), func(same []sim.Growth) string {
			return prefix(same[0]) + nameTargets(targetsOf(same))
		}), "; "))
	}
}

func (d *Doc) sayStarts(models []sim.Growth, name func([]sim.Growth) string) {
	why := func(g sim.Growth) string {
		return whyStart(g.Target, g.Workload.Conversion, g.Workload.Place, g.Elem, g.Workload.Len)
	}
	for _, same := range groupBy(models, why) {
		switch start := why(same[0]); {
		case start == "":
		case len(same) == len(models):
			d.say("%s. The totals count only the appends.", start)
		default:
			d.say("%s: %s.", name(same), start)
		}
	}
}

func (d *Doc) totals(models []sim.Growth, name func([]sim.Growth) string) {
	groups := groupBy(models, growthTotals)
	if len(groups) < 2 {
		for _, same := range groups {
			d.say("%s", growthTotals(same[0]))
		}
		return
	}
	t := d.table("on", "reallocations", "allocated", "copied", "last cap", "one make instead")
	for _, same := range groups {
		g := same[0]
		t.row(name(same), Number(g.Reallocations), size(g.Allocated), size(g.Copied), Number(g.Cap), size(g.OneMake))
	}
}

func growthTotals(g sim.Growth) string {
	if g.Elem.Size == 0 {
		return fmt.Sprintf("Zero-size elements allocate nothing: cap follows len, and ends at %s.", Number(g.Cap))
	}
	text := fmt.Sprintf("%s, %s allocated and %s copied, ending at cap %s.", count(g.Reallocations, "reallocation"), size(g.Allocated), size(g.Copied), Number(g.Cap))
	if g.AtReturn > 0 {
		text += " The block is taken at the return, where the slice leaves its stack buffer."
	}
	if g.OneMake > 0 {
		text += fmt.Sprintf(" One make of %s takes %s and copies nothing.", Number(g.Workload.N), size(g.OneMake))
	}
	return text
}

func capsOf(g sim.Growth) []string {
	return mapped(g.Steps, func(s sim.Step) string { return Number(s.Cap) })
}

func (d *Doc) agreement(measured sim.Growth, models []sim.Growth) {
	for _, model := range models {
		if model.Target != measured.Target || model.Workload != measured.Workload || model.Elem != measured.Elem {
			continue
		}
		if slices.Equal(capsOf(model), capsOf(measured)) && model.Cap == measured.Cap {
			d.say("Real appends on %v gave the same capacities as the model.", measured.Target)
		} else {
			d.alert("Real appends on %v gave other capacities than the model. The measured ones are right.", measured.Target)
		}
		return
	}
	d.say("Real appends on %v ended at cap %s.", measured.Target, Number(measured.Cap))
}

func stepTables(all []sim.Growth, name func([]sim.Growth) string) *Fold {
	var d Doc
	groups := groupBy(all, func(g sim.Growth) string { return fmt.Sprint(g.Source, g.Steps) })
	for _, same := range groups {
		if len(groups) > 1 {
			d.add(Block{Heading: name(same)})
		}
		t := d.table("len", "cap", "rule", "guess", "asked", "header", "rounded to", "block", "waste")
		for _, s := range same[0].Steps {
			t.row(Number(s.Need), Number(s.Cap), string(s.Rule), Number(s.Guess), size(s.Asked), size(s.Header), nameBlock(s.Block), size(s.Bytes), size(s.Waste))
		}
		if isMeasured(same[0]) {
			t.Head = t.Head[:2]
			t.Rows = mapped(t.Rows, func(r Row) Row { return Row{Cells: r.Cells[:2]} })
		}
		t.shorten(max(2, stepRowsShown/len(groups)))
	}
	return &Fold{Summary: "The reallocations as a table", Blocks: d.Blocks}
}
