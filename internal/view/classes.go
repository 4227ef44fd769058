package view

import (
	"fmt"

	"github.com/slicelab/slicelab/sim"
)

func classesDoc(c sim.ClassTable) Doc {
	d := Doc{Title: fmt.Sprintf("The %d size classes", len(c.Classes)), Label: label(c.Source, c.Target)}
	t := &Table{Head: []string{"class", "bytes", "span", "objects", "tail", "worst"}, Panels: 2}
	d.record("source", "go", "arch", "class", "bytes", "span", "objects", "tailWaste", "worstWaste")
	hasElem := c.Elem != nil && c.Elem.Size > 0
	if c.Elem != nil {
		d.Title, d.Label = d.Title+", for a "+sliceOf(*c.Elem), label(c.Source, c.Target, describeElem(*c.Elem))
	}
	if hasElem {
		t.Head, d.Data[0] = append(t.Head, "fits"), append(d.Data[0], "fits", "landed")
	}
	for _, class := range c.Classes {
		cells := []string{Number(int64(class.Class)), Number(class.Bytes), fmt.Sprintf("%dK", class.Span>>10),
			Number(class.Objects), Number(class.TailWaste), fmt.Sprintf("%.1f%%", 100*class.WorstWaste)}
		values := []any{c.Source, c.Target.Go, c.Target.Arch, class.Class, class.Bytes, class.Span, class.Objects, class.TailWaste, class.WorstWaste}
		if hasElem {
			cells, values = append(cells, map[bool]string{true: "▸ "}[class.Landed]+Number(class.Fits)), append(values, class.Fits, class.Landed)
		}
		t.markedRow(class.Landed, cells...)
		d.record(values...)
	}
	d.say("The allocator rounds each request up to the next of these sizes, and cuts objects of one size from a span of whole pages. " +
		"Tail is the bytes left over in a span; worst is the share of it lost if every request is as small as the class allows.")
	if hasElem {
		header := ""
		if above := c.Target.HeaderAbove(); c.Elem.Pointers && above > 0 {
			header = fmt.Sprintf(", less an 8 B malloc header above %s", size(above))
		}
		d.say("Fits is the elements that a class holds%s. ▸ marks the classes that one-by-one appends land on, on the heap.", header)
	} else if c.Elem != nil {
		d.say("Zero-size elements use no class at all.")
	}
	d.add(Block{Table: t})
	pages := fmt.Sprintf("Above %s there are no classes: a request is rounded up to whole pages of %s.", size(sim.MaxSmallSize), size(sim.PageSize))
	if len(c.Large) > 0 {
		pages += " The growth goes on to " + list(mapped(c.Large, func(s sim.Step) string {
			return fmt.Sprintf("%s (cap %s)", nameBlock(s.Block), Number(s.Cap))
		})) + "."
	}
	d.add(Block{Text: pages})
	return d
}
