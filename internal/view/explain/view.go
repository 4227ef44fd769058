package explain

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/internal/view/internal/diagram"
	"github.com/slicelab/slicelab/sim"
)

func document(a Result) doc.Doc {
	d := doc.Doc{
		Title: doc.Sprintf("%s a %s of len %d, cap %d: cap %d", action(a), describe.Holder(a.Elem, a.Via), a.OldLen,
			a.OldCap, a.Cap),
		Label: describe.PolicyLabel(a.Source, a.Target, a.Policy, describe.Place(a.Place), describe.Elem(a.Elem)),
		Data:  [][]any{describe.StepHead},
	}
	describe.RecordStep(&d, a.Appended)
	steps(d.Table("step", "value", "why"), a)
	if a.Cap*a.Elem.Size > 0 {
		d.Add(doc.Block{Scene: bar(a)})
	}
	if a.Elsewhere != nil {
		others := xslices.Map(a.Elsewhere,
			func(e Elsewhere) string { return doc.Sprintf("%s gets cap %d", describe.SliceIn[e.Place], e.Cap) })
		d.Say("You may see another number. Cap %d is for the heap; with the %s of Go %v, %s.",
			a.Cap, describe.Buffer(a.Conversion), a.Target.Go, doc.List(others))
	}
	describe.LibraryBytes(&d, a.Policy)
	if a.Runtime != (sim.Walk{}) {
		d.Add(follow(a))
	}
	return d
}

func action(a Result) string {
	switch {
	case a.Grow:
		return fmt.Sprintf("Grow(%d) on", a.Add)
	case a.Via != sim.ViaAppend:
		return "Write " + doc.Count(a.Add, "byte") + " to"
	}
	return doc.Sprintf("Append %d to", a.Add)
}

func steps(t *doc.Table, a Result) {
	if a.Start != nil {
		t.AddRowf("old cap | %d | %s", a.OldCap, describe.WhyStart(a.Conversion, *a.Start))
	}
	t.AddRowf("length needed | %d | %d + %d", a.Need, a.OldLen, a.Add)
	if a.Bytes == 0 {
		t.AddMarked(true, "cap", doc.Number(a.Cap), describe.WhyGuess(a.Rules, a.Step))
		return
	}
	t.AddRowf("first guess | %d | %s", a.Guess, describe.WhyGuess(a.Rules, a.Step))
	describe.BlockRows(t, a.Rules, a.Elem, a.Guess, a.Block)
	why, waste := doc.Sprintf("what fits: %d B / %d B", a.Bytes-a.Header, a.Elem.Size), "too small for one"
	if a.Exact {
		why, waste = "the guess itself: it is not rounded up", "past cap"
	}
	t.AddMarked(true, "cap", doc.Number(a.Cap), why)
	t.AddRowf("copied | %d B | %s", a.Copied, doc.Count(a.OldLen, "old element"))
	unused := doc.Count(a.Cap-a.Need, "spare element")
	if a.Waste > 0 {
		unused += doc.Sprintf(", and %d B %s", a.Waste, waste)
	}
	t.AddRowf("unused | %d B | %s", a.Unused, unused)
}

func bar(a Result) *doc.Scene {
	where, added := "The new block", "new"
	if a.Rule == sim.RuleFits {
		where = "The same array"
	} else if a.Bytes == 0 {
		where = "The stack buffer"
	}
	if a.Grow {
		added = "asked for"
	}
	return diagram.Bar(where, []diagram.Segment{
		{Bytes: a.Header, Look: diagram.Overhead, Name: "header"},
		diagram.Elements(a.OldLen, a.Elem, diagram.Used, "old"),
		diagram.Elements(a.Add, a.Elem, diagram.New, added),
		diagram.Elements(a.Cap-a.Need, a.Elem, diagram.Spare, "spare"),
		{Bytes: a.Waste, Look: diagram.Waste, Name: "waste"},
	})
}
