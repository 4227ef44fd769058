package profile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

const rungsListed = 14

func ladder(d *doc.Doc, s report.Site, chart bool) {
	read := s.Ladder.Unread == ""
	head := []string{"block", "cap", "allocations"}
	if slices.ContainsFunc(s.Ladder.Rungs, func(r report.Rung) bool { return r.Sampled != nil }) {
		head = append(head, "samples", "95% interval")
	}
	if read {
		d.Add(doc.Block{Heading: "Where " + doc.Count(s.Ladder.Slices, "slice") + " ended"})
		d.Say("A growing slice takes one block of memory after another, like the rungs of a ladder. It keeps the last, and throws away the others. Here %s was kept and %s thrown away.",
			doc.ShortSize(s.Kept), doc.ShortSize(s.ThrownAway))
		if chart {
			d.Add(doc.Block{Chart: ladderChart(s)})
		}
		head = append(head, "slices that ended here")
	} else {
		d.Say("The profile does not tell where these slices ended: %s. These are the blocks of memory that they took.", unread[s.Ladder.Unread])
	}
	t := d.Table(head...)
	for _, r := range s.Ladder.Rungs {
		cells := []string{doc.Size(r.Block), doc.Number(r.Cap), doc.Number(r.Allocations)}
		if r.Sampled != nil {
			cells = append(cells, doc.Number(r.Sampled.Samples), doc.Number(r.Sampled.Allocations.Low)+" to "+doc.Number(r.Sampled.Allocations.High))
		}
		if read {
			cells = append(cells, doc.Number(r.Ended))
		}
		t.AddRow(cells...)
	}
	t.Shorten(rungsListed)
	if read && s.Sampled != nil {
		d.Say("The last column is a difference of estimates, so its smaller numbers may be noise.")
	}
	if rungs := s.Ladder.Rungs; len(rungs) > 0 && rungs[0].Packed {
		d.Say("Arrays under 16 B without pointers share blocks. The first row counts those blocks, and not the arrays.")
	} else if len(rungs) > 0 && rungs[0].Block == 0 && read {
		d.Say("The first row is the compiler's buffer on the stack, which takes no block.")
	}
}

func starts(d *doc.Doc, s report.Site, chart bool) {
	if len(s.Starts) <= 2 {
		return
	}
	best, a := slices.MinFunc(s.Starts, func(a, b report.Start) int { return cmp.Compare(a.Bytes, b.Bytes) }), s.Advice
	text := fmt.Sprintf("Simulated for each cap in the table, a start at cap %s takes the fewest bytes: %s.", doc.Number(best.Cap), cost(best.Cost))
	switch {
	case best.Cap == 0:
		text = "Simulated for each cap in the table, no start takes fewer bytes than the present one."
	case (a.Action == report.Double || a.Action == report.StartAt) && best.Cap > a.Cap && best.Bytes < a.Predicted.Bytes:
		text += " So large a number would suit only this input."
	}
	if d.Say("%s", text); chart {
		d.Add(doc.Block{Chart: startChart(s)})
	}
}

// blocks lists the sizes that a site takes, if it grows nothing.
func blocks(d *doc.Doc, s report.Site) {
	t := d.Table("block", "allocations")
	for _, r := range s.Ladder.Rungs {
		t.AddRow(doc.Size(r.Block), doc.Number(r.Allocations))
	}
	t.Shorten(rungsListed)
}
