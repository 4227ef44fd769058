package explain

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/lists"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/internal/view/internal/diagram"
	"github.com/slicelab/slicelab/sim"
)

func document(a Result) doc.Doc {
	d := doc.Doc{
		Title: fmt.Sprintf("Append %s to a %s of len %s, cap %s: cap %s", doc.Number(a.Add), describe.Slice(a.Elem), doc.Number(a.OldLen), doc.Number(a.OldCap), doc.Number(a.Cap)),
		Label: describe.Label(a.Source, a.Target, describe.Place(a.Place), describe.Elem(a.Elem)),
		Data:  [][]any{describe.StepHead},
	}
	describe.RecordStep(&d, a.Appended)
	t := d.Table("step", "value", "why")
	if a.Start != nil {
		t.AddRow("old cap", doc.Number(a.OldCap), describe.WhyStart(a.Conversion, *a.Start))
	}
	t.AddRow("length needed", doc.Number(a.Need), fmt.Sprintf("%s + %s", doc.Number(a.OldLen), doc.Number(a.Add)))
	where := "The new block"
	if a.Bytes == 0 {
		t.AddMarked(true, "cap", doc.Number(a.Cap), describe.WhyGuess(a.Rules, a.Step))
		if where = "The stack buffer"; a.Rule == sim.RuleFits {
			where = "The same array"
		}
	} else {
		t.AddRow("first guess", doc.Number(a.Guess), describe.WhyGuess(a.Rules, a.Step))
		describe.BlockRows(t, a.Rules, a.Elem, a.Guess, a.Block)
		t.AddMarked(true, "cap", doc.Number(a.Cap), fmt.Sprintf("what fits: %s / %s", doc.Size(a.Bytes-a.Header), doc.Size(a.Elem.Size)))
		t.AddRow("copied", doc.Size(a.Copied), doc.Count(a.OldLen, "old element"))
		unused := doc.Count(a.Cap-a.Need, "spare element")
		if a.Waste > 0 {
			unused += fmt.Sprintf(", and %s too small for one", doc.Size(a.Waste))
		}
		t.AddRow("unused", doc.Size(a.Unused), unused)
	}
	if a.Cap*a.Elem.Size > 0 {
		d.Add(doc.Block{Scene: diagram.Bar(where, []diagram.Segment{
			{Bytes: a.Header, Look: diagram.Overhead, Name: "header"},
			diagram.Elements(a.OldLen, a.Elem, diagram.Used, "old"),
			diagram.Elements(a.Add, a.Elem, diagram.New, "new"),
			diagram.Elements(a.Cap-a.Need, a.Elem, diagram.Spare, "spare"),
			{Bytes: a.Waste, Look: diagram.Waste, Name: "waste"},
		})})
	}
	if a.Elsewhere != nil {
		others := lists.Map(a.Elsewhere, func(e Elsewhere) string { return describe.SliceIn[e.Place] + " gets cap " + doc.Number(e.Cap) })
		d.Say("You may see another number. Cap %s is for the heap; with the %s of Go %v, %s.", doc.Number(a.Cap), describe.Buffer(a.Conversion), a.Target.Go, doc.List(others))
	}
	return d
}
