package verify

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/kernelext/measure"
	"github.com/slicelab/slicelab/sim"
)

func document(v measure.Verdict) doc.Doc {
	d := doc.Doc{
		Title: fmt.Sprintf("The rules of %v against real appends", v.Rules),
		Label: describe.Label(v.Source, v.Target, describe.Place(sim.Heap)),
	}
	d.Record("type", "len", "cap", "add", "measured", "simulated")
	if v.Differ == 0 {
		d.Say("All %s, over %s, gave the capacity that the model predicts.",
			doc.Count(v.Cases, "append"), doc.Count(v.Types, "element type"))
		if v.Writes > 0 {
			d.Say("So did all %s of Write and Grow on a bytes.Buffer or a strings.Builder.",
				doc.Count(v.Writes, "call"))
		}
		if v.Blocks > 0 {
			d.Say("The %s that they allocated had the predicted size class and malloc header too.",
				doc.Count(v.Blocks, "heap block"))
		} else {
			d.Say("This runtime does not tell its heap blocks, so their classes and headers were not compared.")
		}
		return d
	}
	d.Alert("%d of %d appends and writes differ from the model. Here are the first, with the cap after each:",
		int64(v.Differ), int64(v.Cases+v.Writes))
	t := d.Table("element or call", "len", "cap", "add", "measured", "simulated")
	for _, m := range v.Mismatches {
		t.AddRowf("%s | %d | %d | %d | %s | %s", describe.Type(m.Type), m.Len, m.Cap, m.Add,
			outcome(m.Measured, m.MeasuredBlock), outcome(m.Simulated, m.SimulatedBlock))
		d.Record(m.Type, m.Len, m.Cap, m.Add, m.Measured, m.Simulated)
	}
	return d
}

// outcome is a capacity, with its block if that is what differs.
func outcome(capacity int64, b sim.Block) string {
	if b.Bytes == 0 {
		return doc.Number(capacity)
	}
	return doc.Sprintf("%d in %d B (%s, header %d B)", capacity, b.Bytes, describe.BlockName(b), b.Header)
}
