package layout

import (
	"cmp"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/internal/view/internal/diagram"
)

const fieldsShown = 60

func document(t Result) doc.Doc {
	d := doc.Doc{
		Title: "The layout of " + describe.Type(t.Name),
		Label: describe.Label(t.Source, t.Target, describe.Elem(t.Elem)),
	}
	d.Record("source", "go", "arch", "field", "type", "offset", "size", "padding", "pointerWords")
	table := &doc.Table{Head: []string{"offset", "size", "field", "type", "pointer words"}}
	var segments []diagram.Segment
	for _, f := range t.Fields {
		d.Record(t.Source, t.Target.Go, t.Target.Arch, f.Name, f.Type, f.Offset, f.Size, f.Padding, f.PointerWords)
		seg := diagram.Segment{
			Bytes:  f.Size,
			Look:   diagram.Used,
			Name:   cmp.Or(f.Name, describe.Type(f.Type)),
			Detail: "at " + doc.Number(f.Offset),
		}
		if f.Padding {
			seg.Look, seg.Name, f.Name = diagram.Waste, "padding", "(padding)"
		} else if f.PointerWords > 0 {
			seg.Look, seg.Detail = diagram.Overhead, seg.Detail+", "+doc.Count(f.PointerWords, "pointer")
		}
		segments = append(segments, seg)
		table.AddRowf("%d | %d B | %s | %s | %d", f.Offset, f.Size, f.Name, describe.Type(f.Type), f.PointerWords)
	}
	if t.Size == 0 {
		d.Say("It takes no memory, so a slice of it never allocates.")
		return d
	}
	if len(segments) <= fieldsShown {
		d.Add(doc.Block{Scene: diagram.Bar("One element", segments)})
	}
	table.Shorten(fieldsShown)
	d.Add(doc.Block{Table: table})
	d.Say("%d B, aligned to %d B, with %d B of padding and %s.", t.Size, t.Align, t.Padding,
		doc.Count(t.PointerWords, "pointer word"))
	if above := t.Rules.HeaderAbove; t.Pointers && above > 0 {
		d.Say("Because it holds pointers, an array of it over %d B gives 8 B of its size class to a malloc header.",
			above)
	}
	return d
}
