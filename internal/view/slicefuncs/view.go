package slicefuncs

import (
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
)

func document(l Result) doc.Doc {
	d := doc.Doc{
		Title: doc.Sprintf("Package slices, on a %s of len %d, cap %d", describe.Slice(l.Elem), l.Len, l.Cap),
		Label: describe.Label(l.Source, l.Target, describe.Place(sim.Heap), describe.Elem(l.Elem)),
	}
	d.Record("source", "go", "arch", "type", "call", "len", "cap", "shares")
	t := d.Table("call", "len", "cap", "why, by the model")
	for _, c := range l.Calls {
		why := "no memory is held"
		switch {
		case c.Shares:
			why = "the same array as s: nothing is allocated"
		case c.Like != nil && c.Like.OldCap == 0:
			why = "a new array for just the length: " + describe.WhyBlock(c.Like.Block)
		case c.Like != nil:
			why = "a new array, as by append: " + describe.WhyCap(l.Rules, *c.Like)
		case c.Cap*l.Elem.Size > 0:
			why = "a new array"
		}
		t.AddRowf("%s | %d | %d | %s", c.Call, c.Len, c.Cap, why)
		d.Record(l.Source, l.Target.Go, l.Target.Arch, l.Elem.Name, c.Call, c.Len, c.Cap, c.Shares)
	}
	return d
}
