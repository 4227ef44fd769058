package waste

import (
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
)

// Doubling leaves just under half of a block unused, and few cases leave more.
const darkestShare = 0.6

func document(m Result) doc.Doc {
	block, elements := "a slice's block", "no pointers"
	if m.Pointers {
		elements = "elements with pointers"
	}
	if m.Elem.Size > 0 {
		block, elements = "the block of a "+describe.Slice(m.Elem), describe.Elem(m.Elem)
	}
	d := doc.Doc{
		Title: "The unused share of " + block + ", after appending from nil",
		Label: describe.Label(m.Source, m.Target, describe.Place(sim.Heap), elements),
	}
	describe.LeftOut(&d, m.LeftOut)
	d.Record("source", "go", "arch", "pointers", "size", "len", "cap", "bytes", "unused", "share")
	heat := &doc.Heat{Columns: xslices.Map(m.Lengths, doc.Number), Rows: xslices.Map(m.Sizes, doc.Number),
		Key: []string{"≥ 60%", "50%", "40%", "30%", "20%", "10%", "0%"}}
	for i, c := range m.Cells {
		d.Record(m.Source, m.Target.Go, m.Target.Arch, m.Pointers, c.Size, c.Len, c.Cap, c.Bytes, c.Unused, c.Share)
		heat.Cells = append(heat.Cells, doc.HeatCell{
			Column: i % len(m.Lengths),
			Row:    i / len(m.Lengths),
			Shade:  min(c.Share/darkestShare, 1),
			Tip: doc.Sprintf("%s of %d B: cap %d\n%d B of a block of %d B unused: %.1f%%", doc.Count(c.Len, "element"),
				c.Size, c.Cap, c.Unused, c.Bytes, 100*c.Share),
		})
	}
	d.Add(doc.Block{Chart: &doc.Chart{X: "len", Y: "element size, bytes", Heat: heat,
		Alt: "Heat map of the unused share of a block, by element size and length. Darker is more."}})
	d.Say("Over these %s the mean is %.1f%%. The worst is %.1f%%: %s of %d B in a block of %d B.",
		doc.Count(len(m.Cells), "case"), 100*m.MeanShare, 100*m.Worst.Share, doc.Count(m.Worst.Len, "element"),
		m.Worst.Size, m.Worst.Bytes)
	return d
}
