package conversions

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
)

var describeUse = map[sim.Use]string{
	sim.Escapes:  "escapes",
	sim.Written:  "stays local, is written",
	sim.ReadOnly: "stays local, is only read",
	sim.Literal:  "comes from a constant",
}

func document(all []sim.Converted, _ view.Look) (doc.Doc, error) {
	targets := xslices.Map(all, func(c sim.Converted) sim.Target { return c.Target })
	d := doc.Doc{Title: "The capacity of a converted string", Label: string(sim.Simulated) + " · " + describe.Targets(targets)}
	d.Record("source", "go", "arch", "type", "use", "len", "cap", "array", "bytes")
	for _, c := range all {
		d.Record(c.Source, c.Target.Go, c.Target.Arch, c.Elem.Name, c.Use, c.Len, c.Cap, c.Array, c.Bytes)
	}
	t := d.Table("conversion", "the result", "len", "cap", "its array", "on")
	for _, sameCase := range xslices.GroupBy(all, func(c sim.Converted) string { return fmt.Sprint(c.Elem, c.Use, c.Len) }) {
		for _, same := range xslices.GroupBy(sameCase, func(c sim.Converted) string { return fmt.Sprint(c.Cap, c.Array, c.Block) }) {
			c := same[0]
			t.AddRow(describe.Slice(c.Elem)+"(s)", describeUse[c.Use], doc.Number(c.Len), doc.Number(c.Cap), describe.WhyArray(c),
				describe.Targets(xslices.Map(same, func(c sim.Converted) sim.Target { return c.Target })))
		}
	}
	return d, nil
}
