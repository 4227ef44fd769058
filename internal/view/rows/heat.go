package rows

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

const keyShades = 5

func (d drawing) heatMap() {
	x, y, unit := d.x, d.by, d.chart.Unit
	for x.places()*y.places() > maxSquares || max(x.places(), y.places()) > maxSide {
		if x.places() > y.places() {
			x.per++
		} else {
			y.per++
		}
	}
	for _, axis := range []*levels{x, y} {
		if axis.per > 1 {
			d.Say("%s has %s, so each square takes in %d, and is labelled with the first.",
				axis.Name, count(len(axis.distinct), "value"), axis.per)
		}
	}
	groups := groupsOf(x, y, d.values)
	d.sayMedians(groups, "in the same square", "")
	medians := xslices.Map(groups, func(g group) float64 { return g.median })
	scaled := func(v float64) float64 { return v }
	unscaled := scaled
	if d.chart.Log && slices.Min(medians) > 0 {
		scaled, unscaled = math.Log, math.Exp
		d.Say("The shades follow the logarithm of %s.", d.measure.Name)
	} else if d.chart.Log {
		d.Say("Not every square is above zero, so the shades stay linear.")
	}
	low := scaled(slices.Min(medians))
	span := scaled(slices.Max(medians)) - low
	heat := &doc.Heat{Columns: x.labels(maxSide, 20), Rows: y.labels(maxSide, 20)}
	for i := range keyShades {
		heat.Key = append(heat.Key, doc.Quantity(unscaled(low+span*(1-float64(i)/(keyShades-1))), unit))
	}
	for _, g := range groups {
		tip := fmt.Sprintf("%s %s · %s %s\n%s %s\n%s", x.Name, x.label(g.first), y.Name, y.label(g.second),
			d.measure.Name, doc.Quantity(g.median, unit), g.tip(unit))
		shade := (scaled(g.median) - low) / cmp.Or(span, 1)
		heat.Cells = append(heat.Cells,
			doc.HeatCell{Column: g.first, Row: g.second, Shade: shade, Tip: strings.TrimSpace(tip)})
	}
	d.chart.Heat, d.chart.Unit = heat, ""
}
