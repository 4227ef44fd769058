package view

import (
	"cmp"
	"fmt"

	"github.com/slicelab/slicelab/sim/layout"
)

const fieldsShown = 60

func layoutDoc(t layout.Type) Doc {
	d := Doc{Title: "The layout of " + typeName(t.Name), Label: label(t.Source, t.Target, describeElem(t.Elem))}
	d.record("source", "go", "arch", "field", "type", "offset", "size", "padding", "pointerWords")
	table := &Table{Head: []string{"offset", "size", "field", "type", "pointer words"}}
	var segments []segment
	var padding, pointers int64
	for _, f := range t.Fields {
		d.record(t.Source, t.Target.Go, t.Target.Arch, f.Name, f.Type, f.Offset, f.Size, f.Padding, f.PointerWords)
		seg := segment{f.Size, usedLook, cmp.Or(f.Name, typeName(f.Type)), fmt.Sprintf("at %s", Number(f.Offset))}
		if pointers += f.PointerWords; f.Padding {
			padding += f.Size
			seg.look, seg.name, f.Name = wasteLook, "padding", "(padding)"
		} else if f.PointerWords > 0 {
			seg.look, seg.detail = headerLook, seg.detail+", "+count(f.PointerWords, "pointer")
		}
		segments = append(segments, seg)
		table.row(Number(f.Offset), size(f.Size), f.Name, typeName(f.Type), Number(f.PointerWords))
	}
	if t.Size == 0 {
		d.say("It takes no memory, so a slice of it never allocates.")
		return d
	}
	if len(segments) <= fieldsShown {
		d.add(Block{Scene: barScene("One element", segments)})
	}
	table.shorten(fieldsShown)
	d.add(Block{Table: table})
	d.say("%s, aligned to %s, with %s of padding and %s.", size(t.Size), size(t.Align), size(padding), count(pointers, "pointer word"))
	if above := t.Target.HeaderAbove(); t.Pointers && above > 0 {
		d.say("Because it holds pointers, an array of it over %s gives 8 B of its size class to a malloc header.", size(above))
	}
	return d
}
