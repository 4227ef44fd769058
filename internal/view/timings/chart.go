package timings

import (
	"fmt"
	"math"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/bench"
)

const ratioTo = "ratio to "

var units = map[string]string{"time": doc.Nanoseconds, "time per element": doc.Nanoseconds, "bytes": " B"}

func caseOf(row bench.Row) string { return row.Case }

// plots lists what a chart can show. The first is the default.
func (r Result) plots() []string {
	ratios := xslices.Map(r.Rows, func(row bench.Row) string { return ratioTo + row.Case })
	return append([]string{"time", "time per element", "bytes", "allocations"}, xslices.Distinct(ratios)...)
}

// chart draws lines against n, or bars if there is one size.
func (r Result) chart(plot string) *doc.Chart {
	least, most := r.Rows[0].N, r.Rows[len(r.Rows)-1].N
	lines := doc.Chart{Unit: units[plot], Alt: "Chart of the " + plot + " of each case. The table has the numbers."}
	bars := lines
	for _, rows := range xslices.GroupBy(r.Rows, caseOf) {
		series := doc.Series{Name: rows[0].Case, Style: doc.Joined}
		for _, row := range rows {
			y := r.value(plot, row)
			if isKnown := y.Mid >= 0 && y.High < math.Inf(1); isKnown {
				tip := fmt.Sprint(row.Case, ": ", doc.Quantity(y.Mid, lines.Unit))
				band := doc.Range{Low: y.Low, High: y.High}
				series.Points = append(series.Points, doc.Point{X: float64(row.N), Y: y.Mid, Tip: tip, Range: band})
				bars.Bars = append(bars.Bars, doc.Bar{Name: row.Case, Value: y.Mid, Tip: tip, Range: band})
			}
		}
		lines.Series = append(lines.Series, series)
	}
	switch {
	case bars.Bars == nil:
		return nil
	case least == most:
		bars.X = plot
		return &bars
	}
	lines.X, lines.Y, lines.Log = "n", plot, most > 20*max(least, 1)
	return &lines
}

// value returns what a plot shows of a row. It is negative or infinite if that is not known.
func (r Result) value(plot string, row bench.Row) bench.Interval {
	elements := 1.0
	switch base := strings.TrimPrefix(plot, ratioTo); plot {
	case "bytes":
		return bench.Interval{Mid: float64(row.Bytes)}
	case "allocations":
		return bench.Interval{Mid: float64(row.Allocs)}
	case "time per element":
		elements = float64(row.N)
	case ratioTo + base:
		if !r.Has(base, row.N) {
			return bench.Interval{Mid: -1}
		}
		ratio := r.Speedup(base, row.Case, row.N)
		ratio.Mid = rounded(ratio.Mid)
		if ratio.Low == 0 { // a single sample has no interval
			ratio.High = 0
		}
		return ratio
	}
	return bench.Interval{Low: row.Low / elements, Mid: rounded(row.Ns / elements), High: row.High / elements}
}
