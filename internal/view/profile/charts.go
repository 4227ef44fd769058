package profile

import (
	"fmt"
	"math"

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

func (r Result) siteFigure(m view.Metric) (d doc.Doc, err error) {
	if len(r.Sites) == 0 {
		return d, fmt.Errorf("there is no site in %s to plot", r.Module)
	}
	s := r.Sites[r.Chosen]
	switch {
	case m != Ladder && m != Starts:
		return d, fmt.Errorf("a profile cannot plot %q: use %s, %s or %s", m, Sites, Ladder, Starts)
	case !s.Via.Grows():
		return d, fmt.Errorf("%v grows no slice, so it has no such picture: choose a site that appends", s.Place)
	case s.Ladder.Unread != "":
		return d, fmt.Errorf("the profile does not tell where the slices of %v ended: %s",
			s.Place, unread[s.Ladder.Unread])
	case m == Ladder:
		d = doc.Doc{Title: "How " + name(s) + " grew", Label: r.label()}
		ladder(&d, s, true)
		d.Record("source", "block", "cap", "allocations", "ended")
		for _, rung := range s.Ladder.Rungs {
			d.Record(r.Source, rung.Block, rung.Cap, rung.Allocations, rung.Ended)
		}
		return d, nil
	case len(s.Starts) == 0:
		return d, fmt.Errorf("the slices of %v do not all start alike, so no starting capacity can be simulated",
			s.Place)
	}
	d = doc.Doc{Title: "Cost against starting capacity at " + name(s),
		Label: describe.Label(sim.Simulated, r.Target, describe.Elem(s.Elem))}
	d.Record("source", "cap", "allocations", "bytes")
	t := table{{"starting cap", "allocations", "bytes"}}
	for _, start := range s.Starts {
		d.Record(sim.Simulated, start.Cap, start.Allocations, start.Bytes)
		t.add(start.Cap, start.Allocations, start.Bytes)
	}
	d.Add(doc.Block{Chart: startChart(s)}, t.block(len(t)))
	return d, nil
}

// unitFor returns the largest unit of which an axis has a few, and what gives bytes in it, to two or three digits.
func unitFor(most int64) (name string, of func(bytes int64) float64) {
	name, bytes := " B", 1.0
	for _, larger := range []string{" KiB", " MiB", " GiB", " TiB"} {
		if float64(most) >= 3*1024*bytes {
			name, bytes = larger, 1024*bytes
		}
	}
	return name, func(n int64) float64 {
		if exact := float64(n) / bytes; exact < 100 {
			return rounded(exact, 2)
		}
		return math.Round(float64(n) / bytes)
	}
}

func (r Result) bars(shown []row) *doc.Chart {
	unit, of := unitFor(shown[0].weight)
	c := &doc.Chart{X: choose(r.Live, "in use", "allocated"), Unit: unit,
		Alt: "Bar chart of what each site costs."}
	if r.ByAllocations {
		c.X, c.Unit, of = "allocations", "", func(n int64) float64 { return float64(n) }
	} else if !r.Live {
		c.Stack = []string{"kept, or not known", "thrown away"}
	}
	for _, s := range shown {
		parts := []float64{rounded(of(s.Bytes)-of(s.ThrownAway), 4), of(s.ThrownAway)}
		tip := doc.Sprintf("%s\n%d B in %s\n%s\nClick to open it.", name(s.Site), s.Bytes,
			doc.Count(s.Allocations, "allocation"), action(s.Site))
		c.Bars = append(c.Bars, doc.Bar{Name: s.name, Value: of(s.weight), Parts: parts[:len(c.Stack)], Tip: tip})
	}
	return c
}

// ladderChart is the chart of cap against len, with a dot on each rung where slices ended.
func ladderChart(s report.Site) *doc.Chart {
	steps := doc.Series{Name: "cap", Style: doc.Steps}
	ends := doc.Series{Name: "slices ended at this cap", Style: doc.Dots}
	end := doc.Point{}
	for _, r := range s.Ladder.Rungs {
		tip := doc.Sprintf("cap %d, %d B\n%s ended here", r.Cap, r.Block, doc.Count(r.Ended, "slice"))
		steps.Points = append(steps.Points, doc.Point{X: max(end.X, float64(r.From)) + 1, Y: float64(r.Cap), Tip: tip})
		if end = (doc.Point{X: float64(r.Cap), Y: float64(r.Cap), Tip: tip}); r.Ended > 0 {
			ends.Points = append(ends.Points, end)
		}
	}
	steps.Points = append(steps.Points, end)
	return &doc.Chart{X: "len", Y: "cap", Series: []doc.Series{steps, ends},
		Alt: "Chart of cap against len for " + name(s) + ", with a dot at each cap where slices ended."}
}

// startChart stops where a start costs twice what the site does now, or the rest would flatten it.
func startChart(s report.Site) *doc.Chart {
	now := s.Starts[0].Bytes
	unit, of := unitFor(now)
	line, advised := doc.Series{Name: "starting there", Style: doc.Line}, doc.Series{Name: "advised", Style: doc.Dots}
	asItIs := doc.Series{Name: "as it is", Style: doc.Guide}
	for _, start := range s.Starts {
		p := doc.Point{X: float64(start.Cap), Y: of(start.Bytes),
			Tip: fmt.Sprintf("start at cap %d\n%s", start.Cap, cost(start.Cost))}
		line.Points, asItIs.Points = append(line.Points, p), []doc.Point{{Y: of(now)}, {X: p.X, Y: of(now)}}
		if start.Cap > 0 && start.Cap == s.Advice.Cap {
			advised.Points = append(advised.Points, p)
		}
		if start.Bytes > 2*now && start.Cap >= s.Advice.Cap {
			break
		}
	}
	return &doc.Chart{X: "starting cap", Y: "allocated", Unit: unit,
		Series: []doc.Series{line, asItIs, advised}[:2+len(advised.Points)],
		Alt:    "Chart of the bytes that " + name(s) + " would allocate against the capacity that its slices start at."}
}
