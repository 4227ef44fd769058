package rounding

import (
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/internal/view/internal/diagram"
)

func document(r Result) doc.Doc {
	d := doc.Doc{
		Title: doc.Sprintf("%d B rounds up to %d B", r.Asked, r.Usable),
		Label: describe.Label(r.Source, r.Target,
			map[bool]string{true: "with pointers", false: "no pointers"}[r.Pointers]),
	}
	d.Record("source", "go", "arch", "pointers", "asked", "header", "class", "pages", "bytes", "usable", "waste")
	d.Record(r.Source, r.Target.Go, r.Target.Arch, r.Pointers, r.Asked, r.Header, r.Class, r.Pages, r.Bytes, r.Usable,
		r.Waste)
	describe.LeftOut(&d, r.LeftOut)
	d.Add(doc.Block{Scene: diagram.Bar("The block", []diagram.Segment{
		{Bytes: r.Header, Look: diagram.Overhead, Name: "header"},
		{Bytes: r.Asked, Look: diagram.Used, Name: "asked"},
		{Bytes: r.Waste, Look: diagram.Spare, Name: "rounding"},
	})})
	var w describe.Walk
	w.Lookup(r.Lookup, r.Block)
	w.Returns(r.Lookup, r.Block)
	d.Add(w.Blocks(r.Target)...)
	if above := r.Rules.HeaderAbove; !r.Pointers && above > 0 && r.Asked > above && r.Class > 0 {
		d.Say("Memory that holds pointers and is over %d B also needs 8 B of its class for a malloc header.", above)
	}
	return d
}
