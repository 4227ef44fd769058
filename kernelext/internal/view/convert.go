package view

import (
	"fmt"

	"github.com/slicelab/slicelab/sim"
)

var describeUse = map[sim.Use]string{
	sim.Escapes:  "escapes",
	sim.Written:  "stays local, is written",
	sim.ReadOnly: "stays local, is only read",
	sim.Literal:  "comes from a constant",
}

func convertDoc(all []sim.Converted) Doc {
	targets := mapped(all, func(c sim.Converted) sim.Target { return c.Target })
	d := Doc{Title: "The capacity of a converted string", Label: string(sim.Simulated) + " · " + nameTargets(targets)}
	d.record("source", "go", "arch", "type", "use", "len", "cap", "array", "bytes")
	for _, c := range all {
		d.record(c.Source, c.Target.Go, c.Target.Arch, c.Elem.Name, c.Use, c.Len, c.Cap, c.Array, c.Bytes)
	}
	t := d.table("conversion", "the result", "len", "cap", "its array", "on")
	for _, sameCase := range groupBy(all, func(c sim.Converted) string { return fmt.Sprint(c.Elem, c.Use, c.Len) }) {
		for _, same := range groupBy(sameCase, func(c sim.Converted) string { return fmt.Sprint(c.Cap, c.Array, c.Block) }) {
			c := same[0]
			array := string(c.Array)
			if c.Bytes > 0 {
				array += ": " + whyBlock(c.Block)
			}
			t.row(sliceOf(c.Elem)+"(s)", describeUse[c.Use], Number(c.Len), Number(c.Cap), array,
				nameTargets(mapped(same, func(c sim.Converted) sim.Target { return c.Target })))
		}
	}
	return d
}
