// Package history is the picture of a simulated slice over its operations.
package history

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
)

// Picture returns the picture.
func Picture() *view.Picture { return view.New("slice", view.Each(document), view.AsIs[sim.Slice]()) }

func document(s sim.Slice) doc.Doc {
	d := doc.Doc{
		Title: fmt.Sprintf("A %s over %s", describe.Slice(s.Elem), doc.Count(s.Operations, "operation")),
		Label: describe.PolicyLabel(s.Source, s.Target, s.Policy, describe.Place(sim.Heap), describe.Elem(s.Elem)),
	}
	d.Record("source", "go", "arch", "policy", "first", "last", "minLen", "maxLen", "minCap", "maxCap", "minAlive",
		"maxAlive")
	var most int64
	for _, p := range s.History {
		most = max(most, p.Alive.Max)
		d.Record(s.Source, describe.Release(s.Target, s.Policy), s.Target.Arch, s.Policy.String(), p.First, p.Last,
			p.Len.Min, p.Len.Max, p.Cap.Min, p.Cap.Max, p.Alive.Min, p.Alive.Max)
	}
	d.Add(doc.Block{Chart: chart(s)})
	d.Say("%s, %d B allocated and %d B copied.", doc.Count(s.Allocations, "allocation"), s.Allocated, s.Copied)
	d.Say("It ends at len %d and cap %d, and keeps %d B alive. The most that it kept alive was %d B.",
		s.Len, s.Cap, s.Alive, most)
	if fresh, err := s.Target.Make(s.Elem, 0, s.Cap); err == nil && s.Alive > 2*fresh.Bytes {
		d.Say("That is far more than its cap: a cut or a clip frees no part of the backing array. Clone would.")
	}
	if s.Operations > sim.MaxPeriods {
		d.Say("Each point stands for %d operations, and is their greatest value. A band goes down to their least.",
			s.History[0].Last)
	}
	describe.LibraryBytes(&d, s.Policy)
	return d
}

// chart draws len and cap in bytes too, so that one axis serves all three.
func chart(s sim.Slice) *doc.Chart {
	c := &doc.Chart{X: "operations", Y: "bytes", Alt: "Chart of len, cap and the bytes kept alive, against operations."}
	size, times := s.Elem.Size, " × "+doc.Size(s.Elem.Size)
	if size == 0 {
		c.Y, size, times = "elements", 1, ""
	}
	c.Series = []doc.Series{
		series(s, "bytes kept alive", 1, func(p sim.Period) sim.Range { return p.Alive }),
		series(s, "cap"+times, size, func(p sim.Period) sim.Range { return p.Cap }),
		series(s, "len"+times, size, func(p sim.Period) sim.Range { return p.Len }),
	}
	return c
}

func series(s sim.Slice, name string, scale int64, of func(sim.Period) sim.Range) doc.Series {
	line := doc.Series{Name: name, Style: doc.Joined, Points: []doc.Point{{}}} // it starts as nil
	for _, p := range s.History {
		r := doc.Range{Low: float64(of(p).Min * scale), High: float64(of(p).Max * scale)}
		line.Points = append(line.Points, doc.Point{X: float64(p.Last), Y: r.High, Range: r})
	}
	return line
}
