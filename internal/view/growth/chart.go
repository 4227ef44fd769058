package growth

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/lists"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
)

// What a chart plots. No metric means Capacity.
const (
	Capacity view.Metric = "cap"
	Factor   view.Metric = "factor"
	Unused   view.Metric = "unused"
	Cost     view.Metric = "cost"
)

// curve is one line that a metric draws for a growth. Its points carry no tips:
// step says which reallocation each stands for, or is -1.
type curve struct {
	name   string
	style  doc.Style
	points []doc.Point
	step   []int
}

func (c *curve) plot(x, y float64, step int) {
	c.points, c.step = append(c.points, doc.Point{X: x, Y: y}), append(c.step, step)
}

var metrics = map[view.Metric]struct {
	x, y   string
	curves func(Result) []curve
}{
	Capacity: {"len", "cap", capacityCurve},
	Factor:   {"old cap", "new cap / old cap", factorCurve},
	Unused:   {"len", "unused bytes", unusedCurve},
	Cost:     {"len", "bytes so far", costCurves},
}

func capacityCurve(g Result) []curve {
	c, w := curve{style: doc.Steps}, g.Workload
	c.plot(float64(w.Len), float64(w.Cap), -1)
	if g.Elem.Size == 0 {
		c.style = doc.Line
		c.plot(float64(min(w.Cap, w.N)), float64(w.Cap), -1)
	}
	for i, s := range g.Steps {
		c.plot(float64(s.Need), float64(s.Cap), i)
	}
	if len(g.Steps) == 0 || g.Steps[len(g.Steps)-1].Need < w.N {
		c.plot(float64(w.N), float64(g.Cap), -1)
	}
	return []curve{c}
}

func factorCurve(g Result) []curve {
	c := curve{style: doc.Line}
	for i, s := range g.Steps {
		if s.OldCap > 0 {
			c.plot(float64(s.OldCap), float64(s.Cap)/float64(s.OldCap), i)
		}
	}
	return []curve{c}
}

func unusedCurve(g Result) []curve {
	c, w := curve{style: doc.Line}, g.Workload
	length, unused := w.Len, (w.Cap-w.Len)*g.Elem.Size
	c.plot(float64(length), float64(unused), -1)
	fillTo := func(next int64) {
		if next > length {
			c.plot(float64(next), float64(unused-(next-length)*g.Elem.Size), -1)
		}
	}
	for i, s := range g.Steps {
		fillTo(s.OldLen)
		length, unused = s.Need, (s.Cap-s.Need)*g.Elem.Size+s.Waste
		c.plot(float64(length), float64(unused), i)
	}
	fillTo(w.N)
	return []curve{c}
}

func costCurves(g Result) []curve {
	if isMeasured(g) {
		return nil // a measurement has capacities only
	}
	allocated, copied := curve{name: "allocated, ", style: doc.Steps}, curve{name: "copied, ", style: doc.Steps}
	var bytes, moved int64
	both := func(length int64, step int) {
		allocated.plot(float64(length), float64(bytes), step)
		copied.plot(float64(length), float64(moved), -1) // one tooltip tells of both
	}
	both(g.Workload.Len, -1)
	for i, s := range g.Steps {
		bytes, moved = bytes+s.Bytes, moved+s.Copied
		both(s.Need, i)
	}
	bytes, moved = g.Allocated, g.Copied // with any copy at the return
	both(g.Workload.N, -1)
	return []curve{allocated, copied}
}

func chartOf(all []Result, look view.Look) (*doc.Chart, error) {
	if look.Metric == "" {
		look.Metric = Capacity
	}
	metric, known := metrics[look.Metric]
	if !known {
		return nil, fmt.Errorf("unknown plot %q: use %s, %s, %s or %s", look.Metric, Capacity, Factor, Unused, Cost)
	}
	name := namer(all)
	chart := &doc.Chart{X: metric.x, Y: metric.y, Log: look.Log, Ratio: look.Metric == Factor,
		Alt: fmt.Sprintf("Chart of %s against %s. %s.", metric.y, metric.x, title(all))}
	for _, same := range lists.GroupBy(all, func(g Result) string { return fmt.Sprint(g.Source, metric.curves(g)) }) {
		for _, c := range metric.curves(same[0]) {
			series := doc.Series{Name: c.name + name(same), Style: c.style}
			for i, p := range c.points {
				if c.step[i] >= 0 {
					p.Tip = stepTip(same, c.step[i], name)
				}
				if !isMeasured(same[0]) || p.Tip != "" {
					series.Points = append(series.Points, p)
				}
			}
			if isMeasured(same[0]) {
				series.Style = doc.Dots
			}
			chart.Series = append(chart.Series, series)
		}
	}
	if look.Metric == Capacity {
		chart.Series = append(chart.Series, diagonal(all))
	}
	return chart, nil
}

func diagonal(all []Result) doc.Series {
	from, to := all[0].Workload.Len, all[0].Workload.N
	for _, g := range all {
		from, to = min(from, g.Workload.Len), max(to, g.Workload.N)
	}
	// The middle point is where the line starts on log axes.
	return doc.Series{Name: "cap = len", Style: doc.Guide, Points: lists.Map([]int64{from, min(max(from, 1), to), to}, func(n int64) doc.Point {
		return doc.Point{X: float64(n), Y: float64(n)}
	})}
}

// stepTip gives the reason for a reallocation. Targets that share a line can
// still differ in their reasons, and then each is named.
func stepTip(same []Result, i int, name func([]Result) string) string {
	reason := func(g Result) string {
		s := g.Steps[i]
		head := fmt.Sprintf("len %s: cap %s → %s", doc.Number(s.Need), doc.Number(s.OldCap), doc.Number(s.Cap))
		switch {
		case isMeasured(g):
			return head
		case s.Bytes == 0:
			return head + "\n" + describe.WhyGuess(g.Rules, s)
		}
		return fmt.Sprintf("%s\nguess %s: %s\n%s\nwaste %s, copied %s", head, doc.Number(s.Guess), describe.WhyGuess(g.Rules, s), describe.WhyBlock(s.Block), doc.Size(s.Waste), doc.Size(s.Copied))
	}
	groups := lists.GroupBy(same, reason)
	if len(groups) == 1 {
		return reason(same[0])
	}
	return strings.Join(lists.Map(groups, func(group []Result) string { return name(group) + ": " + reason(group[0]) }), "\n")
}
