package growth

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
)

// plotted returns those of the growths that have numbers for a metric.
func plotted(all []Result, m view.Metric) ([]Result, error) {
	metric, known := metrics[m]
	if !known {
		return nil, fmt.Errorf("unknown plot %q: use %s, %s, %s or %s", m, Capacity, Factor, Unused, Cost)
	}
	if metric.ofBytes {
		all = slices.DeleteFunc(slices.Clone(all), lacksBytes)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("this measured growth has capacities and no bytes: plot %s or %s", Capacity, Factor)
	}
	return all, nil
}

func chartOf(all []Result, look view.Look) *doc.Chart {
	metric, name := metrics[look.Metric], namerOf(all)
	chart := &doc.Chart{
		X:   metric.x,
		Y:   metric.y,
		Log: look.Log,
		Alt: fmt.Sprintf("Chart of %s against %s. %s.", metric.y, metric.x, title(all)),
	}
	for _, same := range xslices.GroupBy(all, func(g Result) string { return fmt.Sprint(g.Source, metric.curves(g)) }) {
		for _, c := range metric.curves(same[0]) {
			chart.Series = append(chart.Series, seriesOf(c, same, name))
		}
	}
	switch look.Metric {
	case Capacity:
		chart.Series = append(chart.Series, diagonal(all))
	case Factor:
		chart.MarksY = []float64{1.25, 2}
	}
	return chart
}

// A policy that grows very slowly has too many steps for each to carry its reason.
const maxTips = 300

// seriesOf draws a curve that several growths share.
func seriesOf(c curve, same []Result, name namer) doc.Series {
	series := doc.Series{Name: c.name + name(same), Style: c.style}
	if isMeasured(same[0]) {
		series.Style = doc.Dots
	}
	for i, p := range c.points {
		if c.step[i] >= 0 && len(same[0].Steps) <= maxTips {
			p.Tip = stepTip(same, c.step[i], name)
		}
		if series.Style != doc.Dots || c.step[i] >= 0 || len(same[0].Steps) == 0 {
			series.Points = append(series.Points, p)
		}
	}
	return series
}

func diagonal(all []Result) doc.Series {
	from, to := all[0].Workload.Len, all[0].Workload.N
	for _, g := range all {
		from, to = min(from, g.Workload.Len), max(to, g.Workload.N)
	}
	return doc.Series{
		Name:   "cap = len",
		Style:  doc.Guide,
		Points: []doc.Point{{X: float64(from), Y: float64(from)}, {X: float64(to), Y: float64(to)}},
	}
}

// stepTip gives the reason for a reallocation. Targets that share a line can
// still differ in their reasons, and then each is named.
func stepTip(same []Result, i int, name namer) string {
	reason := func(g Result) string {
		s := g.Steps[i]
		head := doc.Sprintf("cap %d → %d", s.OldCap, s.Cap)
		switch {
		case lacksBytes(g):
			return head
		case isMeasured(g):
			return doc.Sprintf("%s\n%s, %d B\nwaste %d B", head, describe.BlockName(s.Block), s.Bytes, s.Waste)
		case s.Bytes == 0:
			return head + "\n" + describe.WhyGuess(g.Rules, s)
		}
		return doc.Sprintf("%s\nguess %d: %s\n%s\nwaste %d B, copied %d B", head, s.Guess,
			describe.WhyGuess(g.Rules, s), describe.WhyBlock(s.Block), s.Waste, s.Copied)
	}
	groups := xslices.GroupBy(same, reason)
	if len(groups) == 1 {
		return reason(same[0])
	}
	return strings.Join(
		xslices.Map(groups, func(group []Result) string { return name(group) + ": " + reason(group[0]) }),
		"\n",
	)
}
