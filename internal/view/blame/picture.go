package blame

import (
	"cmp"
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view/internal/diagram"
	"github.com/slicelab/slicelab/kernelext/blame"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// picture draws the array at the moment of harm, as Memory would.
func picture(d *doc.Doc, f blame.Finding) {
	const name, start = "A", 1 << 12 // the diagram shows no address, but tells cells apart by theirs
	a := f.Array
	c := inspect.Contents{
		Arrays: []inspect.Array{{Name: name, Data: start, Elem: a.Elem, CellSize: a.Size, Len: a.Len}},
	}
	for _, s := range a.Slices {
		c.Headers = append(c.Headers, inspect.Header{
			Name: s.Name, Kind: "slice", Data: inspect.Address(start + s.Offset*a.Size), Len: s.Len, Cap: s.Cap,
			ElemSize: a.Size, Array: name, Offset: s.Offset * a.Size,
		})
	}
	for _, cell := range a.Cells {
		c.Arrays[0].Cells = append(c.Arrays[0].Cells,
			inspect.Cell{Index: cell.Index, Value: cell.Value, Changed: cell.Before != ""})
	}
	var doomed []inspect.Overwrite
	if f.Freedom == "piece" {
		doomed = []inspect.Overwrite{{Appender: 0}}
	}
	d.Add(doc.Block{Scene: diagram.Memory(c, doomed, diagram.LayoutFor(c))})
	d.Say("%s", caption(f))
	if a.Cropped && f.Freedom != "argument" {
		d.Say("Blame may have added room, so each cap is counted only to the last cell in use.")
	}
}

func caption(f blame.Finding) string {
	a := f.Array
	changed := xslices.Filter(a.Cells, func(c blame.Cell) bool { return c.Before != "" })
	harmed := cmp.Or(xslices.Filter(a.Cells, func(c blame.Cell) bool { return c.Index == a.Cell })...)
	first, last := a.Slices[0], a.Slices[len(a.Slices)-1]
	switch {
	case f.Freedom == "room":
		return fmt.Sprintf("That wrote %s to cell %d, where a longer slice holds other data.", harmed.Value, a.Cell)
	case f.Freedom == "reuse" || f.Freedom == "pool":
		return "Each ? is a cell that the buffer's next user has overwritten."
	case f.Freedom == "child":
		return fmt.Sprintf("Cell %d belongs to %s, and the next append to %s writes it again.",
			a.Cell, last.Name, first.Name)
	case f.Freedom == "range":
		return fmt.Sprintf("The loop still runs over %s, but %s now has %d.", count(int(first.Len), "cell"), last.Name,
			last.Len)
	case len(changed) == 0 && f.Freedom == "argument":
		return "The test's data was in order already. Any other data would have moved."
	case len(changed) == 0:
		return fmt.Sprintf("An append to %s would write over cell %d, which holds %s for %s.", first.Name, a.Cell,
			harmed.Value, last.Name)
	}
	changes := xslices.Map(changed, func(c blame.Cell) string {
		if c.Before == c.Value { // they differ in what is not shown, such as an address
			return fmt.Sprint("cell ", c.Index)
		}
		return fmt.Sprintf("cell %d from %s to %s", c.Index, c.Before, c.Value)
	})
	if len(changes) > listed {
		changes = append(changes[:3], "more")
	}
	return "That changed " + doc.List(changes) + "."
}
