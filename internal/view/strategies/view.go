package strategies

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
)

func document(c sim.Comparison) doc.Doc {
	d := doc.Doc{
		Title: fmt.Sprintf("Ways to build %s of %s, of len %s to %s (median %s)", doc.Count(c.Slices, "slice"), describe.Slice(c.Elem), doc.Number(c.Shortest), doc.Number(c.Longest), doc.Number(c.Median)),
		Label: describe.Label(c.Source, c.Target, describe.Place(sim.Heap), describe.Elem(c.Elem)),
	}
	d.Record("source", "go", "arch", "type", "strategy", "allocations", "allocated", "copied")
	chart := &doc.Chart{X: "bytes allocated", Alt: "Bar chart of the bytes that each strategy allocates."}
	d.Add(doc.Block{Chart: chart})
	t := d.Table("strategy", "allocations", "allocated", "copied")
	for _, s := range c.Strategies {
		d.Record(c.Source, c.Target.Go, c.Target.Arch, c.Elem.Name, s.Name, s.Allocations, s.Allocated, s.Copied)
		t.AddRow(s.Name, doc.Number(s.Allocations), doc.Size(s.Allocated), doc.Size(s.Copied))
		chart.Bars = append(chart.Bars, doc.Bar{Name: s.Name, Value: float64(s.Allocated), Tip: fmt.Sprintf("%s\n%s in %s", s.Name, doc.Size(s.Allocated), doc.Count(s.Allocations, "allocation"))})
	}
	among := "Of all fixed starting capacities"
	if !c.Exhaustive {
		among = "Of a sample of fixed starting capacities (there are too many to try all)"
	}
	d.Say("%s, make(%s, 0, %d) allocates the fewest bytes.", among, describe.Slice(c.Elem), c.BestCap)
	return d
}
