package profile

import (
	"fmt"
	"path"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// What a figure plots. No metric means Sites; the others are of the chosen site.
const (
	Sites  view.Metric = "sites"
	Ladder view.Metric = "ladder"
	Starts view.Metric = "starts"
)

func siteFigure(r Result, s report.Site, m view.Metric) (d doc.Doc, err error) {
	switch {
	case m != Ladder && m != Starts:
		return d, fmt.Errorf("a profile cannot plot %q: use %s, %s or %s", m, Sites, Ladder, Starts)
	case s.Ladder.Unread != "":
		return d, fmt.Errorf("the ladder of %v cannot be read: %s", s.Place, unread[s.Ladder.Unread])
	case m == Ladder:
		d = doc.Doc{Title: "The ladder of " + name(s), Label: label(r)}
		ladder(&d, s)
		d.Record("source", "block", "cap", "allocations", "ended")
		for _, rung := range s.Ladder.Rungs {
			d.Record(r.Source, rung.Block, rung.Cap, rung.Allocations, rung.Ended)
		}
		return d, nil
	case len(s.Starts) == 0:
		return d, fmt.Errorf("the slices of %v do not climb one ladder, so no starting capacity can be priced", s.Place)
	}
	d = doc.Doc{Title: "Cost against starting capacity at " + name(s), Label: describe.Label(sim.Simulated, r.Target, describe.Elem(s.Elem))}
	d.Add(doc.Block{Chart: startChart(s)})
	d.Record("source", "cap", "allocations", "bytes")
	t := d.Table("starting cap", "allocations", "bytes")
	for _, start := range s.Starts {
		d.Record(sim.Simulated, start.Cap, start.Allocations, start.Bytes)
		t.AddMarked(start.Cap > 0 && start.Cap == s.Advice.Cap, doc.Number(start.Cap), doc.Number(start.Allocations), doc.Size(start.Bytes))
	}
	return d, nil
}

func ranking(sites []report.Site) *doc.Chart {
	c := &doc.Chart{X: "bytes allocated", Stack: []string{"kept", "thrown away"},
		Alt: "Bar chart of the bytes that each site allocates, kept against thrown away, the most to be saved first."}
	if slices.ContainsFunc(sites, func(s report.Site) bool { return s.Ladder.Unread != "" }) {
		c.Stack = append(c.Stack, "ladder unread")
	}
	for _, s := range sites {
		parts := []float64{float64(s.Kept), float64(s.ThrownAway), 0}
		tip := fmt.Sprintf("%s\n%s\n%s kept, %s thrown away\n%s", name(s), cost(s.Cost), doc.Size(s.Kept), doc.Size(s.ThrownAway), action(s))
		if s.Ladder.Unread != "" {
			parts[2], tip = float64(s.Bytes), fmt.Sprintf("%s\n%s\n%s", name(s), cost(s.Cost), action(s))
		}
		c.Bars = append(c.Bars, doc.Bar{Name: fmt.Sprintf("%s:%d %s", path.Base(s.File), s.Line, doc.Cut(s.Variable, 16)),
			Value: float64(s.Bytes), Parts: parts[:len(c.Stack)], Tip: tip})
	}
	return c
}

// ladderChart is the chart of cap against len, with a dot on each rung where slices ended.
func ladderChart(s report.Site) *doc.Chart {
	steps, ends := doc.Series{Name: "cap", Style: doc.Steps}, doc.Series{Name: "slices ended at this cap", Style: doc.Dots}
	for i, r := range s.Ladder.Rungs {
		tip := fmt.Sprintf("cap %s, %s\n%s\n%s ended here", doc.Number(r.Cap), doc.Size(r.Block), doc.Count(r.Allocations, "allocation"), doc.Count(r.Ended, "slice"))
		steps.Points = append(steps.Points, doc.Point{X: float64(r.From + 1), Y: float64(r.Cap), Tip: tip})
		end := doc.Point{X: float64(r.Cap), Y: float64(r.Cap), Tip: tip}
		if r.Ended > 0 {
			ends.Points = append(ends.Points, end)
		}
		if i == len(s.Ladder.Rungs)-1 {
			steps.Points = append(steps.Points, end)
		}
	}
	slices.SortStableFunc(steps.Points, func(a, b doc.Point) int { return int(a.X - b.X) })
	return &doc.Chart{X: "len", Y: "cap", Series: []doc.Series{steps, ends},
		Alt: "Chart of cap against len for " + name(s) + ", with a dot at each cap where slices ended."}
}

// startChart stops where a start costs twice what the site does now, or the rest would flatten it.
func startChart(s report.Site) *doc.Chart {
	now := s.Starts[0]
	line, advised := doc.Series{Name: "starting there", Style: doc.Line}, doc.Series{Name: "advised", Style: doc.Dots}
	for _, start := range s.Starts {
		p := doc.Point{X: float64(start.Cap), Y: float64(start.Bytes), Tip: fmt.Sprintf("start at cap %s\n%s", doc.Number(start.Cap), cost(start.Cost))}
		if line.Points = append(line.Points, p); start.Cap > 0 && start.Cap == s.Advice.Cap {
			advised.Points = append(advised.Points, p)
		}
		if start.Bytes > 2*now.Bytes && start.Cap >= s.Advice.Cap {
			break
		}
	}
	guide := doc.Series{Name: "as it is", Style: doc.Guide, Points: []doc.Point{{Y: float64(now.Bytes)}, {X: line.Points[len(line.Points)-1].X, Y: float64(now.Bytes)}}}
	c := &doc.Chart{X: "starting cap", Y: "bytes allocated", Series: []doc.Series{line, guide},
		Alt: "Chart of the bytes that " + name(s) + " would allocate against the capacity that its slices start at."}
	if len(advised.Points) > 0 {
		c.Series = append(c.Series, advised)
	}
	return c
}
