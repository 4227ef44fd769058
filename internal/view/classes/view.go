package classes

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
)

func document(c Result) doc.Doc {
	d := doc.Doc{Title: fmt.Sprintf("The %d size classes", len(c.Classes)), Label: describe.Label(c.Source, c.Target)}
	t := &doc.Table{Head: []string{"class", "bytes", "span", "objects", "tail", "worst"}, Panels: 2}
	d.Record("source", "go", "arch", "class", "bytes", "span", "objects", "tailWaste", "worstWaste")
	hasElem := c.Elem != nil && c.Elem.Size > 0
	if c.Elem != nil {
		d.Title, d.Label = d.Title+", for a "+describe.Slice(*c.Elem), describe.Label(c.Source, c.Target,
			describe.Elem(*c.Elem))
	}
	if hasElem {
		t.Head, d.Data[0] = append(t.Head, "fits", "waste"), append(d.Data[0], "fits", "landed", "waste")
	}
	for _, class := range c.Classes {
		cells := []string{doc.Number(class.Class), doc.Number(class.Bytes), fmt.Sprintf("%dK", class.Span>>10),
			doc.Number(class.Objects), doc.Number(class.TailWaste), fmt.Sprintf("%.1f%%", 100*class.WorstWaste)}
		values := []any{
			c.Source,
			c.Target.Go,
			c.Target.Arch,
			class.Class,
			class.Bytes,
			class.Span,
			class.Objects,
			class.TailWaste,
			class.WorstWaste,
		}
		if hasElem {
			cells, values = append(cells, map[bool]string{true: "▸ "}[class.Landed]+doc.Number(class.Fits),
				waste(class)), append(values, class.Fits, class.Landed, class.Waste)
		}
		t.AddMarked(class.Landed, cells...)
		d.Record(values...)
	}
	d.Say("The allocator rounds each request up to the next of these sizes, " +
		"and cuts objects of one size from a span of whole pages. Tail is the bytes left over in a span; " +
		"worst is the share of it lost if every request is as small as the class allows.")
	if hasElem {
		header := ""
		if above := c.Rules.HeaderAbove; c.Elem.Pointers && above > 0 {
			header = doc.Sprintf(", less an 8 B malloc header above %d B", above)
		}
		d.Say("Fits is the elements that a class holds%s; waste is the bytes then left, too few for another. "+
			"▸ marks the classes that one-by-one appends land on, on the heap.", header)
	} else if c.Elem != nil {
		d.Say("Zero-size elements use no class at all.")
	}
	d.Add(doc.Block{Table: t})
	pages := doc.Sprintf("Above %d B there are no classes: a request is rounded up to whole pages of %s.",
		c.Classes[len(c.Classes)-1].Bytes, doc.Size(sim.PageSize))
	if len(c.Large) > 0 {
		pages += " The growth goes on to " + doc.List(xslices.Map(c.Large, func(s sim.Step) string {
			return doc.Sprintf("%s (cap %d)", describe.BlockName(s.Block), s.Cap)
		})) + "."
	}
	d.Add(doc.Block{Text: pages})
	return d
}

func waste(c sim.Class) string {
	if c.Fits == 0 {
		return "–"
	}
	return doc.Number(c.Waste)
}
