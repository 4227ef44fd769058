// Package interactive renders a chart for Apache ECharts.
package interactive

import (
	"encoding/json"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
	"github.com/go-echarts/go-echarts/v2/types"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/render/style"
)

// Option returns the JSON that ECharts draws a chart from.
func Option(chart *charts.RectChart) ([]byte, error) { return json.Marshal(chart.JSON()) }

// Chart returns the chart for ECharts. A data item's name is its tooltip.
// Its value is x and y, and then the two ends of its range if it has one.
func Chart(c *doc.Chart) *charts.RectChart {
	chart := &charts.NewLine().RectChart
	x := opts.XAxis{Name: c.X, Type: "value", NameLocation: "middle", NameGap: 26, AxisLabel: labelled(c.XUnit)}
	y := opts.YAxis{Name: c.Y, Type: "value", AxisLabel: labelled(c.Unit)}
	xs, ys := c.Values()
	if doc.AreWhole(xs) {
		x.MinInterval = 1
	}
	if doc.AreWhole(ys) {
		y.MinInterval = 1
	}
	trigger := "item"
	switch {
	case c.Heat != nil:
		x.Type, x.Data, y.Type, y.Data = "category", xslices.Map(c.Heat.Columns, doc.OneLine), "category", xslices.Map(
			c.Heat.Rows,
			doc.OneLine,
		)
		addHeat(chart, c.Heat)
	case c.Bars != nil:
		x.AxisLabel, y.AxisLabel = labelled(c.Unit), nil
		y.Type, y.Inverse, y.Data = "category", opts.Bool(true), addBars(chart, c)
	default:
		if trigger = "axis"; c.Log {
			x.Type, y.Type = "log", "log"
		}
		if c.MarksY != nil {
			y.Data = c.MarksY // ECharts ignores it on an axis of numbers; chart-lines.js does not
		}
		for i, s := range c.Series {
			chart.MultiSeries = append(chart.MultiSeries, lineSeries(s, i))
		}
		chart.SetGlobalOptions(charts.WithDataZoomOpts(opts.DataZoom{Type: "inside", FilterMode: "none"},
			opts.DataZoom{Type: "slider", FilterMode: "none"}))
	}
	chart.XAxisList[0], chart.YAxisList[0] = x, y
	return chart.SetGlobalOptions(charts.WithAnimation(false),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(c.Series != nil || c.Stack != nil), Left: "8"}),
		charts.WithTooltipOpts(opts.Tooltip{Show: opts.Bool(true), Trigger: trigger}))
}

func labelled(unit string) *opts.AxisLabel {
	return &opts.AxisLabel{
		Show:        opts.Bool(true),
		HideOverlap: opts.Bool(true),
		Formatter:   types.FuncStr("{value}" + unit),
	}
}

func withRange(x, y float64, r doc.Range) []float64 {
	if r.High > r.Low {
		return []float64{x, y, r.Low, r.High}
	}
	return []float64{x, y}
}

func lineSeries(s doc.Series, i int) charts.SingleSeries {
	data := make([]opts.LineData, len(s.Points))
	for j, p := range s.Points {
		data[j] = opts.LineData{Name: p.Tip, Value: withRange(p.X, p.Y, p.Range)}
		if p.Tip == "" && s.Style != doc.Joined {
			data[j].Symbol = "none"
		}
	}
	series := charts.SingleSeries{Name: doc.OneLine(s.Name), Type: "line", Data: data, Symbol: "circle", SymbolSize: 5,
		ItemStyle: &opts.ItemStyle{Color: style.Color(i)}, LineStyle: &opts.LineStyle{Width: 2, Type: style.Dash(i)}}
	switch s.Style {
	case doc.Steps:
		series.Step = "end"
	case doc.Joined:
		series.ShowSymbol = opts.Bool(len(data) <= style.MostDots) // chart-lines.js knows the style by this key
	case doc.Dots:
		series.Symbol, series.SymbolSize, series.LineStyle.Opacity = "emptyDiamond", 11, opts.Float(0)
	case doc.Guide:
		series.Symbol, series.ItemStyle.Color, series.LineStyle = "none", style.GuideColor, &opts.LineStyle{
			Width: 1.5,
			Type:  "dashed",
		}
	}
	return series
}

// addBars adds a series for each part of the bars.
func addBars(chart *charts.RectChart, c *doc.Chart) (names []string) {
	for _, bar := range c.Bars {
		names = append(names, doc.OneLine(bar.Name))
	}
	parts := c.Stack
	if len(parts) == 0 {
		parts = []string{""}
	}
	for i, part := range parts {
		data := make([]opts.BarData, len(c.Bars))
		for j, bar := range c.Bars {
			if lengths, k := bar.Lengths(), i-bar.FirstPart; k >= 0 && k < len(lengths) {
				data[j] = opts.BarData{Name: bar.Tip, Value: withRange(lengths[k], float64(j), bar.Range)}
			}
		}
		chart.MultiSeries = append(chart.MultiSeries, charts.SingleSeries{
			Name:      doc.OneLine(part),
			Type:      "bar",
			Stack:     "all",
			Data:      data,
			ItemStyle: &opts.ItemStyle{Color: style.Color(i)},
		})
	}
	return names
}

func addHeat(chart *charts.RectChart, h *doc.Heat) {
	data := make([]opts.HeatMapData, len(h.Cells))
	for i, cell := range h.Cells {
		data[i] = opts.HeatMapData{Name: cell.Tip, Value: []int{cell.Column, cell.Row, int(100*cell.Shade + 0.5)}}
	}
	chart.MultiSeries = charts.MultiSeries{{Type: "heatmap", Data: data}}
	chart.SetGlobalOptions(charts.WithVisualMapOpts(opts.VisualMap{
		Max: 100, Right: "0", Top: "center", Text: []string{h.Key[0], h.Key[len(h.Key)-1]},
		InRange: &opts.VisualMapInRange{Color: style.HeatColors},
	}))
}
