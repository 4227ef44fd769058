package profile

import (
	"fmt"
	"math"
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
	case !s.Via.Grows():
		return d, fmt.Errorf("%v grows no slice, so it has no such picture: choose a site that appends", s.Place)
	case s.Ladder.Unread != "":
		return d, fmt.Errorf("the profile does not tell where the slices of %v ended: %s", s.Place, unread[s.Ladder.Unread])
	case m == Ladder:
		d = doc.Doc{Title: "How " + name(s) + " grew", Label: label(r)}
		ladder(&d, s, true)
		d.Record("source", "block", "cap", "allocations", "ended")
		for _, rung := range s.Ladder.Rungs {
			d.Record(r.Source, rung.Block, rung.Cap, rung.Allocations, rung.Ended)
		}
		return d, nil
	case len(s.Starts) == 0:
		return d, fmt.Errorf("the slices of %v do not all grow by the same steps, so no starting capacity can be simulated", s.Place)
	}
	d = doc.Doc{Title: "Cost against starting capacity at " + name(s), Label: describe.Label(sim.Simulated, r.Target, describe.Elem(s.Elem))}
	d.Add(doc.Block{Chart: startChart(s)})
	d.Record("source", "cap", "allocations", "bytes")
	t := d.Table("starting cap", "allocations", "bytes")
	for _, start := range s.Starts {
		d.Record(sim.Simulated, start.Cap, start.Allocations, start.Bytes)
		t.AddMarked(isAdvised(s, start), doc.Number(start.Cap), doc.Number(start.Allocations), doc.Size(start.Bytes))
	}
	return d, nil
}

// unit is a size in which an axis counts.
type unit struct {
	name  string
	bytes float64
}

// unitFor returns the largest unit of which the axis has a few.
func unitFor(most int64) unit {
	u := unit{" B", 1}
	for _, name := range []string{" KiB", " MiB", " GiB", " TiB"} {
		if float64(most) >= 3*1024*u.bytes {
			u = unit{name, 1024 * u.bytes}
		}
	}
	return u
}

// of returns bytes in the unit, to a tenth, or to two digits if they are few.
func (u unit) of(bytes int64) float64 {
	exact := float64(bytes) / u.bytes
	steps := math.Pow(10, min(3, max(1, 1-math.Floor(math.Log10(exact)))))
	return math.Round(steps*exact) / steps
}

// barNames returns a short name for each site, which no other has. A bar opens the fold of its name.
func barNames(sites []report.Site) []string {
	names, times := make([]string, len(sites)), map[string]int{}
	for i, s := range sites {
		names[i] = fmt.Sprintf("%s:%d %s", path.Base(s.File), s.Line, doc.Cut(doc.OneLine(s.Variable), 20))
		if times[names[i]]++; times[names[i]] > 1 {
			names[i] += fmt.Sprintf(" (%d)", times[names[i]])
		}
	}
	return names
}

func ranking(r Result, shown []int, names []string) *doc.Chart {
	most, _ := r.weight(r.Sites[shown[0]])
	u := unitFor(most)
	c := &doc.Chart{X: "allocated", Unit: u.name, Stack: []string{"kept", "thrown away"}, Alt: "Bar chart of the bytes that each site allocates, kept against thrown away."}
	if slices.ContainsFunc(shown, func(i int) bool { return r.Sites[i].Ladder.Unread != "" }) {
		c.Stack = append(c.Stack, "not known which")
	}
	if r.byInUse() {
		c.X, c.Stack, c.Alt = "in use", nil, "Bar chart of the bytes from each site that are still in use."
	}
	for _, i := range shown {
		s := r.Sites[i]
		bytes, _ := r.weight(s)
		tip := fmt.Sprintf("%s\n%s in %s, %s in use", name(s), doc.Size(s.Bytes), doc.Count(s.Allocations, "allocation"), doc.Size(s.InUse.Bytes))
		parts := []float64{0, 0, u.of(s.Bytes)}
		if s.Ladder.Unread == "" {
			parts = []float64{u.of(s.Kept), math.Round(1000*(u.of(s.Bytes)-u.of(s.Kept))) / 1000, 0}
			tip += fmt.Sprintf("\n%s kept, %s thrown away", doc.Size(s.Kept), doc.Size(s.ThrownAway))
		}
		c.Bars = append(c.Bars, doc.Bar{Name: names[i], Value: u.of(bytes), Parts: parts[:len(c.Stack)], Tip: tip + "\n" + action(s) + "\nClick to open it."})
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

func isAdvised(s report.Site, start report.Start) bool {
	return start.Cap > 0 && start.Cap == s.Advice.Cap && s.Advice.Past == 0
}

// startChart stops where a start costs twice what the site does now, or the rest would flatten it.
func startChart(s report.Site) *doc.Chart {
	now := s.Starts[0]
	u := unitFor(now.Bytes)
	line, advised := doc.Series{Name: "starting there", Style: doc.Line}, doc.Series{Name: "advised", Style: doc.Dots}
	for _, start := range s.Starts {
		p := doc.Point{X: float64(start.Cap), Y: math.Round(1000*float64(start.Bytes)/u.bytes) / 1000, Tip: fmt.Sprintf("start at cap %s\n%s in %s", doc.Number(start.Cap), doc.Size(start.Bytes), doc.Count(start.Allocations, "allocation"))}
		if line.Points = append(line.Points, p); isAdvised(s, start) {
			advised.Points = append(advised.Points, p)
		}
		if start.Bytes > 2*now.Bytes && start.Cap >= s.Advice.Cap {
			break
		}
	}
	first, last := line.Points[0], line.Points[len(line.Points)-1]
	guide := doc.Series{Name: "as it is", Style: doc.Guide, Points: []doc.Point{{Y: first.Y}, {X: last.X, Y: first.Y}}}
	c := &doc.Chart{X: "starting cap", Y: "allocated", Unit: u.name, Series: []doc.Series{line, guide},
		Alt: "Chart of the bytes that " + name(s) + " would allocate against the capacity that its slices start at."}
	if len(advised.Points) > 0 {
		c.Series = append(c.Series, advised)
	}
	return c
}
