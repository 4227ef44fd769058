package waste

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
)

// Doubling leaves just under half of a block unused, and few cases leave more.
const darkestShare = 0.6

func document(m Result) doc.Doc {
	pointers := map[bool]string{true: "elements with pointers", false: "no pointers"}[m.Pointers]
	d := doc.Doc{Title: "The unused share of a slice's block, after appending from nil", Label: describe.Label(m.Source, m.Target, describe.Place(sim.Heap), pointers)}
	if m.Elem.Size > 0 {
		d.Title = fmt.Sprintf("The unused share of the block of a %s, after appending from nil", describe.Slice(m.Elem))
		d.Label = describe.Label(m.Source, m.Target, describe.Place(sim.Heap), describe.Elem(m.Elem))
	}
	describe.LeftOut(&d, m.LeftOut)
	d.Record("source", "go", "arch", "pointers", "size", "len", "cap", "bytes", "unused", "share")
	heat := &doc.Heat{Columns: xslices.Map(m.Lengths, doc.Number), Rows: xslices.Map(m.Sizes, doc.Number),
		Key: []string{"≥ 60%", "50%", "40%", "30%", "20%", "10%", "0%"}}
	for i, c := range m.Cells {
		d.Record(m.Source, m.Target.Go, m.Target.Arch, m.Pointers, c.Size, c.Len, c.Cap, c.Bytes, c.Unused, c.Share)
		heat.Cells = append(heat.Cells, doc.HeatCell{
			Column: i % len(m.Lengths), Row: i / len(m.Lengths), Shade: min(c.Share/darkestShare, 1),
			Tip: fmt.Sprintf("%s of %s: cap %s\n%s of a block of %s unused: %.1f%%", doc.Count(c.Len, "element"),
				doc.Size(c.Size), doc.Number(c.Cap), doc.Size(c.Unused), doc.Size(c.Bytes), 100*c.Share),
		})
	}
	d.Add(doc.Block{Chart: &doc.Chart{X: "len", Y: "element size, bytes", Heat: heat,
		Alt: "Heat map of the unused share of a block, by element size and length. Darker is more."}})
	d.Say("Over these %s the mean is %.1f%%. The worst is %.1f%%: %s of %s in a block of %s.",
		doc.Count(int64(len(m.Cells)), "case"), 100*m.MeanShare, 100*m.Worst.Share, doc.Count(m.Worst.Len, "element"), doc.Size(m.Worst.Size), doc.Size(m.Worst.Bytes))
	return d
}
