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
			t.row(sliceOf(c.Elem)+"(s)", describeUse[c.Use], Number(c.Len), Number(c.Cap), whyArray(c),
				nameTargets(mapped(same, func(c sim.Converted) sim.Target { return c.Target })))
		}
	}
	return d
}

func whyArray(c sim.Converted) string {
	if c.Bytes > 0 {
		return fmt.Sprintf("%s: %s", c.Array, whyBlock(c.Block))
	}
	return string(c.Array)
}

// whyStart gives the reason for the cap that a slice has before any append, if
// it comes from a string.
func whyStart(t sim.Target, c sim.Conversion, place sim.Place, e sim.Elem, length int64) string {
	start, err := t.Start(c, place, e, length)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%s(s) of a %s gives len %s, cap %s (%s)", sliceOf(e), c, Number(length), Number(start.Cap), whyArray(start))
}
