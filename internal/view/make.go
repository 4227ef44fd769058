package view

import (
	"fmt"

	"github.com/slicelab/slicelab/sim"
)

func makeDoc(m sim.Made) Doc {
	d := Doc{
		Title: fmt.Sprintf("make(%s, %d, %d)", sliceOf(m.Elem), m.Len, m.Cap),
		Label: label(m.Source, m.Target, describePlace(sim.Heap), describeElem(m.Elem)),
	}
	d.record("source", "go", "arch", "type", "size", "len", "cap", "panic", "asked", "header", "class", "pages", "bytes", "waste", "fits")
	d.record(m.Source, m.Target.Go, m.Target.Arch, m.Elem.Name, m.Elem.Size, m.Len, m.Cap, string(m.Panic), m.Asked, m.Header, m.Class, m.Pages, m.Bytes, m.Waste, m.Fits)
	checks := d.table("check, in order", "result")
	for _, c := range m.Checks {
		checks.markedRow(!c.OK, c.Condition, map[bool]string{true: "passes", false: "fails"}[c.OK])
	}
	if m.Panic != "" {
		d.alert("panic: %v", m.Panic)
		d.say("The largest allocation on %s is %s. Where bad arguments are constants, the compiler may reject the call first.", m.Target.Arch, size(m.Target.MaxAlloc()))
		return d
	}
	if m.Bytes == 0 {
		d.say("Nothing is allocated: the array takes no bytes, and Data points at an address that all such slices share.")
		return d
	}
	t := d.table("step", "value", "why")
	t.blockRows(m.Target, m.Elem, m.Cap, m.Block)
	t.markedRow(true, "waste", size(m.Waste), fmt.Sprintf("make keeps cap at %s, where the block would hold %s", Number(m.Cap), Number(m.Fits)))
	d.add(Block{Scene: barScene("The block", []segment{
		{m.Header, headerLook, "header", ""},
		elements(m.Len, m.Elem, usedLook, "len"),
		elements(m.Cap-m.Len, m.Elem, spareLook, "spare"),
		{m.Waste, wasteLook, "waste", ""},
	})})
	d.say("If the slice does not escape, the compiler may keep it on the stack, with the same cap and no block.")
	return d
}
