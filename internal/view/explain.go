package view

import (
	"fmt"

	"github.com/slicelab/slicelab/sim"
)

var stepHead = []any{"source", "go", "arch", "type", "size", "pointers", "place", "oldLen", "oldCap", "add", "need",
	"rule", "guess", "asked", "header", "class", "pages", "bytes", "cap", "copied", "unused", "waste"}

func (d *Doc) recordStep(a sim.Appended) {
	d.record(a.Source, a.Target.Go, a.Target.Arch, a.Elem.Name, a.Elem.Size, a.Elem.Pointers, a.Place, a.OldLen, a.OldCap, a.Add, a.Need,
		a.Rule, a.Guess, a.Asked, a.Header, a.Class, a.Pages, a.Bytes, a.Cap, a.Copied, a.Unused, a.Waste)
}

func explainDoc(a sim.Appended) Doc {
	d := Doc{
		Title: fmt.Sprintf("Append %s to a %s of len %s, cap %s: cap %s", Number(a.Add), sliceOf(a.Elem), Number(a.OldLen), Number(a.OldCap), Number(a.Cap)),
		Label: label(a.Source, a.Target, describePlace(a.Place), describeElem(a.Elem)),
		Data:  [][]any{stepHead},
	}
	d.recordStep(a)
	t := d.table("step", "value", "why")
	if a.Conversion != "" {
		t.row("old cap", Number(a.OldCap), whyStart(a.Target, a.Conversion, a.Place, a.Elem, a.OldLen))
	}
	t.row("length needed", Number(a.Need), fmt.Sprintf("%s + %s", Number(a.OldLen), Number(a.Add)))
	where := "The new block"
	if a.Bytes == 0 {
		t.markedRow(true, "cap", Number(a.Cap), whyGuess(a.Target, a.Step))
		if where = "The stack buffer"; a.Rule == sim.RuleFits {
			where = "The same array"
		}
	} else {
		t.row("first guess", Number(a.Guess), whyGuess(a.Target, a.Step))
		t.blockRows(a.Target, a.Elem, a.Guess, a.Block)
		t.markedRow(true, "cap", Number(a.Cap), fmt.Sprintf("what fits: %s / %s", size(a.Bytes-a.Header), size(a.Elem.Size)))
		t.row("copied", size(a.Copied), count(a.OldLen, "old element"))
		unused := count(a.Cap-a.Need, "spare element")
		if a.Waste > 0 {
			unused += fmt.Sprintf(", and %s too small for one", size(a.Waste))
		}
		t.row("unused", size(a.Unused), unused)
	}
	if a.Cap*a.Elem.Size > 0 {
		d.add(Block{Scene: barScene(where, []segment{
			{a.Header, headerLook, "header", ""},
			elements(a.OldLen, a.Elem, usedLook, "old"),
			elements(a.Add, a.Elem, newLook, "new"),
			elements(a.Cap-a.Need, a.Elem, spareLook, "spare"),
			{a.Waste, wasteLook, "waste", ""},
		})})
	}
	if a.Place == sim.Heap {
		d.sayOtherPlaces(a)
	}
	return d
}

func (d *Doc) sayOtherPlaces(a sim.Appended) {
	var others []string
	for _, place := range stackPlaces {
		other, err := a.Target.AppendTo(a.Elem, sim.Workload{Len: a.OldLen, Cap: a.OldCap, Place: place, Conversion: a.Conversion}, a.Add)
		if err == nil && other.Cap != a.Cap {
			others = append(others, fmt.Sprintf("%s gets cap %s", sliceIn[place], Number(other.Cap)))
		}
	}
	if others != nil {
		d.say("You may see another number. Cap %s is for the heap; with the %s of Go %v, %s.", Number(a.Cap), nameBuffer(a.Conversion), a.Target.Go, list(others))
	}
}

func elements(n int64, e sim.Elem, look Box, name string) segment {
	return segment{n * e.Size, look, name, count(n, "element")}
}
