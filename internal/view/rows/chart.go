package rows

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
)

// The most that one chart draws.
const (
	maxSeries  = 12 // each has a colour and a dash of its own
	maxPoints  = 2400
	maxBars    = 60
	maxSquares = 4000
	maxSide    = 300
)

// drawing is a chart of one column's values, grouped by two others, on its way into a document.
type drawing struct {
	*doc.Doc
	chart   *doc.Chart
	x, by   *levels // for a heat map, by is its y
	measure Column
	values  []float64
}

func addChart(d *doc.Doc, data Data, look view.Look) error {
	by, measure, title := look.By, look.Y, look.Y+" against "+look.X
	if look.Value != "" {
		by, measure, title = look.Y, look.Value, look.Value+" by "+look.X+" and "+look.Y
	} else if by != "" {
		title += ", by " + by
	}
	x, xErr := data.column(look.X)
	second, byErr := data.column(by)
	values, valuesErr := data.column(measure)
	switch err := cmp.Or(xErr, valuesErr, byErr); {
	case err != nil:
		return err
	case !values.isNumeric():
		return fmt.Errorf("the column %s does not hold numbers; those that do: %s",
			measure, cmp.Or(strings.Join(data.names(true), ", "), "none"))
	case look.Metric != "":
		return fmt.Errorf("rows have no plot %q: their columns choose the chart", look.Metric)
	}
	d.Title, d.Label = title, d.Title
	if data.len() < data.Total {
		d.Alert("This is drawn from the %s that the page holds. Run a cell to draw them all.", count(data.len(), "row"))
	}
	chart := &doc.Chart{X: look.X, Y: look.Y, Unit: values.unit(), Log: look.Log, Alt: "Chart of " + title + "."}
	d.Add(doc.Block{Chart: chart})
	drawing{d, chart, levelsOf(x), levelsOf(second), values, xslices.Map(values.Cells, parse)}.draw(look.Value != "")
	return nil
}

func (d drawing) draw(isHeatMap bool) {
	isLines := !isHeatMap && d.x.isNumeric()
	undrawable, columns := 0, d.measure.Name
	if isLines {
		columns = d.x.Name + " or " + columns
	}
	for row, v := range d.values {
		if !isDrawable(v) || isLines && !isDrawable(parse(d.x.Cells[row])) {
			d.values[row] = math.NaN()
			undrawable++
		}
	}
	if undrawable > 0 {
		d.Alert("Not drawn: %s whose %s is NaN, infinite, missing or beyond ±1e300.", count(undrawable, "row"), columns)
	}
	switch {
	case undrawable == len(d.values): // the axes stay empty
	case isHeatMap:
		d.heatMap()
	case isLines:
		d.lines()
	default:
		d.bars()
	}
}

// series returns the names of the series, and the groups of those that are drawn.
func (d drawing) series(spread string) (names []string, groups []group) {
	if names = d.by.labels(maxSeries, 60); d.by.Name == "" {
		names[0] = ""
	}
	if d.by.places() > maxSeries {
		d.Alert("Not drawn: all but the first %d of the %s of %s. HeatMap has room for more.",
			maxSeries, count(d.by.places(), "value"), d.by.Name)
	}
	groups = xslices.Filter(groupsOf(d.x, d.by, d.values), func(g group) bool { return g.second < maxSeries })
	d.sayMedians(groups, "with the same "+d.x.Name, ", with a "+spread+" from the least to the greatest")
	return names, groups
}

func (d drawing) sayMedians(groups []group, which, how string) {
	if slices.ContainsFunc(groups, func(g group) bool { return g.rows > 1 }) {
		d.Say("Rows %s are drawn as their median%s.", which, how)
	}
}

func (d drawing) lines() {
	names, groups := d.series("band")
	lines := make([][]group, len(names))
	for _, g := range groups {
		lines[g.second] = append(lines[g.second], g)
	}
	drawn := 0
	for i, line := range lines {
		s := doc.Series{Name: names[i], Style: doc.Joined}
		for _, g := range thinned(line, maxPoints/len(lines)) {
			s.Points = append(s.Points,
				doc.Point{X: parse(d.x.distinct[g.first]), Y: g.median, Range: g.Range, Tip: g.tip(d.chart.Unit)})
		}
		d.chart.Series, drawn = append(d.chart.Series, s), drawn+len(s.Points)
	}
	d.chart.XUnit = d.x.unit()
	if drawn < len(groups) {
		d.Say("Of %s, %d are drawn: the lowest and the highest of each short stretch, so no peak is left out.",
			count(len(groups), "point"), int64(drawn))
	}
	if xs, ys := d.chart.Values(); d.chart.Log && slices.Min(append(append(xs, 0), ys...)) < 0 {
		d.Say("An axis with negative values stays linear.")
	}
}

// thinned keeps about limit points of a line: its ends, and the lowest and the highest of each stretch.
// The stretches start short, so that a log axis has its detail too.
func thinned(line []group, limit int) []group {
	if len(line) <= limit {
		return line
	}
	kept := []group{line[0], line[len(line)-1]}
	longest := 2*len(line)/limit + 1
	for start := 0; start < len(line); {
		stretch := line[start:min(start+min(start/8+1, longest), len(line))]
		kept = append(kept,
			slices.MinFunc(stretch, func(a, b group) int { return cmp.Compare(a.Low, b.Low) }),
			slices.MaxFunc(stretch, func(a, b group) int { return cmp.Compare(a.High, b.High) }))
		start += len(stretch)
	}
	slices.SortFunc(kept, func(a, b group) int { return a.first - b.first })
	return slices.Compact(kept)
}

func (d drawing) bars() {
	names, groups := d.series("whisker")
	if len(groups) > maxBars {
		d.Alert("Not drawn: all but the first %d of the %s.", maxBars, count(len(groups), "bar"))
		groups = groups[:maxBars]
	}
	for _, g := range groups {
		bar := doc.Bar{
			Name:      d.x.label(g.first),
			Value:     g.median,
			Range:     g.Range,
			FirstPart: g.second,
			Tip:       g.tip(d.chart.Unit),
		}
		if d.by.Name != "" {
			bar.Name, d.chart.Stack = bar.Name+" · "+names[g.second], names
		}
		d.chart.Bars = append(d.chart.Bars, bar)
	}
	d.chart.X, d.chart.Y = d.chart.Y, ""
	if d.chart.Log {
		d.Say("Bars start at zero, so their axis stays linear.")
	}
}
