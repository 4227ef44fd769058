package view

import (
	"fmt"

	"github.com/slicelab/slicelab/sim"
)

func wasteDoc(m sim.WasteMap) Doc {
	pointers := map[bool]string{true: "elements with pointers", false: "no pointers"}[m.Pointers]
	d := Doc{Title: "The unused share of a slice's block, after appending from nil", Label: label(m.Source, m.Target, describePlace(sim.Heap), pointers)}
	d.record("source", "go", "arch", "pointers", "size", "len", "cap", "bytes", "unused", "share")
	heat := &Heat{Columns: mapped(m.Lengths, Number), Rows: mapped(m.Sizes, Number)}
	worst, sum := m.Cells[0], 0.0
	for _, c := range m.Cells {
		d.record(m.Source, m.Target.Go, m.Target.Arch, m.Pointers, c.Size, c.Len, c.Cap, c.Bytes, c.Unused, c.Share)
		heat.Cells = append(heat.Cells, HeatCell{100 * c.Share, fmt.Sprintf("%s of %s: cap %s\n%s of a block of %s unused: %.1f%%",
			count(c.Len, "element"), size(c.Size), Number(c.Cap), size(c.Unused), size(c.Bytes), 100*c.Share)})
		if sum += c.Share; c.Share > worst.Share {
			worst = c
		}
	}
	d.add(Block{Chart: &Chart{X: "len", Y: "element size, bytes", Heat: heat,
		Alt: "Heat map of the unused share of a block, by element size and length. Darker is more."}})
	d.say("Over these %s the mean is %.1f%%. The worst is %.1f%%: %s of %s in a block of %s.",
		count(int64(len(m.Cells)), "case"), 100*sum/float64(len(m.Cells)), 100*worst.Share, count(worst.Len, "element"), size(worst.Size), size(worst.Bytes))
	return d
}

func strategiesDoc(c sim.Comparison) Doc {
	d := Doc{
		Title: fmt.Sprintf("Ways to build %s of %s, of len %s to %s (median %s)", count(c.Slices, "slice"), sliceOf(c.Elem), Number(c.Shortest), Number(c.Longest), Number(c.Median)),
		Label: label(c.Source, c.Target, describePlace(sim.Heap), describeElem(c.Elem)),
	}
	d.record("source", "go", "arch", "type", "strategy", "allocations", "allocated", "copied")
	chart := &Chart{X: "bytes allocated", Alt: "Bar chart of the bytes that each strategy allocates."}
	d.add(Block{Chart: chart})
	t := d.table("strategy", "allocations", "allocated", "copied")
	for _, s := range c.Strategies {
		d.record(c.Source, c.Target.Go, c.Target.Arch, c.Elem.Name, s.Name, s.Allocations, s.Allocated, s.Copied)
		t.row(s.Name, Number(s.Allocations), size(s.Allocated), size(s.Copied))
		chart.Bars = append(chart.Bars, Bar{s.Name, float64(s.Allocated), fmt.Sprintf("%s\n%s in %s", s.Name, size(s.Allocated), count(s.Allocations, "allocation"))})
	}
	among := "Of all fixed starting capacities"
	if !c.Exhaustive {
		among = "Of a sample of fixed starting capacities (there are too many to try all)"
	}
	d.say("%s, make(%s, 0, %d) allocates the fewest bytes.", among, sliceOf(c.Elem), c.BestCap)
	return d
}
