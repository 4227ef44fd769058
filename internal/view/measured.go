package view

import (
	"fmt"

	"github.com/slicelab/slicelab/kernelext/measure"
	"github.com/slicelab/slicelab/sim"
)

func verdictDoc(v measure.Verdict) Doc {
	d := Doc{Title: fmt.Sprintf("The rules of %v against real appends", v.Rules), Label: label(v.Source, v.Target, describePlace(sim.Heap))}
	d.record("type", "len", "cap", "add", "measured", "simulated")
	if v.Differ == 0 {
		d.say("All %s, over %s, gave the capacity that the model predicts.", count(int64(v.Cases), "append"), count(int64(v.Types), "element type"))
		return d
	}
	d.alert("%s of %s differ from the model. The first:", Number(int64(v.Differ)), count(int64(v.Cases), "append"))
	t := d.table("element", "len", "cap", "add", "measured", "simulated")
	for _, m := range v.Mismatches {
		t.row(typeName(m.Type), Number(m.Len), Number(m.Cap), Number(m.Add), Number(m.Measured), Number(m.Simulated))
		d.record(m.Type, m.Len, m.Cap, m.Add, m.Measured, m.Simulated)
	}
	return d
}

func libraryDoc(l measure.Library) Doc {
	d := Doc{
		Title: fmt.Sprintf("Package slices, on a %s of len %s, cap %s", sliceOf(l.Elem), Number(l.Len), Number(l.Cap)),
		Label: label(l.Source, l.Target, describePlace(sim.Heap), describeElem(l.Elem)),
	}
	d.record("source", "go", "arch", "type", "call", "len", "cap", "shares")
	t := d.table("call", "len", "cap", "why, by the model")
	for _, c := range l.Calls {
		why := "no memory is held"
		switch {
		case c.Shares:
			why = "the same array as s: nothing is allocated"
		case c.Like != nil && c.Like.OldCap == 0:
			why = "a new array for just the length: " + whyBlock(c.Like.Block)
		case c.Like != nil:
			why = "a new array, as by append: " + whyCap(l.Target, *c.Like)
		case c.Cap*l.Elem.Size > 0:
			why = "a new array"
		}
		t.row(c.Call, Number(c.Len), Number(c.Cap), why)
		d.record(l.Source, l.Target.Go, l.Target.Arch, l.Elem.Name, c.Call, c.Len, c.Cap, c.Shares)
	}
	return d
}
