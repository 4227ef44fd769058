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

func targets(all []sim.Converted) string {
	return describe.Targets(xslices.Map(all, func(c sim.Converted) sim.Target { return c.Target }))
}

func document(all []sim.Converted, _ view.Look) (doc.Doc, error) {
	d := doc.Doc{Title: "The capacity of a converted string", Label: "simulated · " + targets(all)}
	d.Record("source", "go", "arch", "type", "use", "len", "cap", "array", "bytes")
	for _, c := range all {
		d.Record(c.Source, c.Target.Go, c.Target.Arch, c.Elem.Name, c.Use, c.Len, c.Cap, c.Array, c.Bytes)
	}
	t := d.Table("conversion", "the result", "len", "cap", "its array", "on")
	question := func(c sim.Converted) string { return fmt.Sprint(c.Elem, c.Use, c.Len) }
	outcome := func(c sim.Converted) string { return fmt.Sprint(c.Cap, c.Array, c.Block) }
	for _, sameCase := range xslices.GroupBy(all, question) {
		for _, same := range xslices.GroupBy(sameCase, outcome) {
			c := same[0]
			t.AddRowf("%s(s) | %s | %d | %d | %s | %s",
				describe.Slice(c.Elem), describeUse[c.Use], c.Len, c.Cap, describe.WhyArray(c), targets(same))
		}
	}
	return d, nil
}
