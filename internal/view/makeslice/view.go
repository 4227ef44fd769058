package makeslice

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/internal/view/internal/diagram"
	"github.com/slicelab/slicelab/sim"
)

func document(m Result) doc.Doc {
	d := doc.Doc{
		Title: fmt.Sprintf("make(%s, %d, %d)", describe.Slice(m.Elem), m.Len, m.Cap),
		Label: describe.Label(m.Source, m.Target, describe.Place(sim.Heap), describe.Elem(m.Elem)),
	}
	d.Record("source", "go", "arch", "type", "size", "len", "cap", "panic", "asked", "header", "class", "pages",
		"bytes", "waste", "fits")
	d.Record(m.Source, m.Target.Go, m.Target.Arch, m.Elem.Name, m.Elem.Size, m.Len, m.Cap, string(m.Panic), m.Asked,
		m.Header, m.Class, m.Pages, m.Bytes, m.Waste, m.Fits)
	checks := d.Table("check, in order", "result")
	for _, c := range m.Checks {
		checks.AddMarked(!c.OK, c.Condition, map[bool]string{true: "passes", false: "fails"}[c.OK])
	}
	outcome(&d, m)
	if m.Panic != "" || m.Bytes > 0 {
		d.Add(follow(m))
	}
	return d
}

func outcome(d *doc.Doc, m Result) {
	if m.Panic != "" {
		d.Alert("panic: %v", m.Panic)
		d.Say("The largest allocation on %s is %d B. "+
			"Where bad arguments are constants, the compiler may reject the call first.",
			m.Target.Arch, m.Rules.MaxAlloc)
		return
	}
	if m.Bytes == 0 {
		d.Say(
			"Nothing is allocated: the array takes no bytes, and Data points at an address that all such slices share.",
		)
		return
	}
	t := d.Table("step", "value", "why")
	describe.BlockRows(t, m.Rules, m.Elem, m.Cap, m.Block)
	t.AddMarked(true, "waste", doc.Size(m.Waste),
		doc.Sprintf("make keeps cap at %d, where the block would hold %d", m.Cap, m.Fits))
	d.Add(doc.Block{Scene: diagram.Bar("The block", []diagram.Segment{
		{Bytes: m.Header, Look: diagram.Overhead, Name: "header"},
		diagram.Elements(m.Len, m.Elem, diagram.Used, "len"),
		diagram.Elements(m.Cap-m.Len, m.Elem, diagram.Spare, "spare"),
		{Bytes: m.Waste, Look: diagram.Waste, Name: "waste"},
	})})
	d.Say("If the slice does not escape, the compiler may keep it on the stack, with the same cap and no block.")
}

// follow words the make's way through the runtime.
func follow(m Result) doc.Block {
	var w describe.Walk
	if r := m.Runtime; m.Panic != "" {
		w.In(r.Entry, "panics at the check that %s", m.Checks[len(m.Checks)-1].Condition)
	} else {
		w.In(r.Entry, "asks for cap × size, with no rounding: %d × %d B = %d B", m.Cap, m.Elem.Size, m.Asked)
		w.Lookup(r.Lookup, m.Block)
		w.In(r.Malloc, "hands out that memory, zeroed; cap stays %d", m.Cap)
	}
	return w.Fold(m.Target)
}
