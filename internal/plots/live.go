package plots

import (
	"encoding/json"
	"fmt"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/slicelab/slicelab/internal/view"
)

// Option returns the JSON that ECharts draws a chart from.
func Option(chart *charts.RectChart) ([]byte, error) { return json.Marshal(chart.JSON()) }

// Live returns the chart for ECharts. A data item's name is its tooltip.
func Live(c *view.Chart) *charts.RectChart {
	chart := &charts.NewLine().RectChart
	x := opts.XAxis{Name: c.X, Type: "value", NameLocation: "middle", NameGap: 26, MinInterval: float64(whole),
		AxisLabel: &opts.AxisLabel{Show: opts.Bool(true), HideOverlap: opts.Bool(true)}}
	y := opts.YAxis{Name: c.Y, Type: "value", MinInterval: float64(leastY(c))}
	trigger := "item"
	switch {
	case c.Heat != nil:
		x.Type, x.Data, y.Type, y.Data = "category", c.Heat.Columns, "category", c.Heat.Rows
		liveHeat(chart, c.Heat)
	case c.Bars != nil:
		y.Type, y.Inverse, y.Data = "category", opts.Bool(true), liveBars(chart, c.Bars)
	default:
		if trigger = "axis"; c.Log {
			x.Type, y.Type = "log", "log"
		}
		for i, s := range c.Series {
			chart.MultiSeries = append(chart.MultiSeries, liveSeries(s, i))
		}
		chart.SetGlobalOptions(charts.WithDataZoomOpts(
			opts.DataZoom{Type: "inside", FilterMode: "none"}, opts.DataZoom{Type: "slider", FilterMode: "none"}))
	}
	chart.XAxisList[0], chart.YAxisList[0] = x, y
	return chart.SetGlobalOptions(
		charts.WithAnimation(false),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(c.Series != nil), Left: "8"}),
		charts.WithTooltipOpts(opts.Tooltip{Show: opts.Bool(true), Trigger: trigger}),
	)
}

func liveSeries(s view.Series, i int) charts.SingleSeries {
	data := make([]opts.LineData, len(s.Points))
	for j, p := range s.Points {
		data[j] = opts.LineData{Name: p.Tip, Value: []float64{p.X, p.Y}}
		if p.Tip == "" {
			data[j].Symbol = "none"
		}
	}
	series := charts.SingleSeries{Name: s.Name, Type: "line", Data: data, Symbol: "circle", SymbolSize: 5,
		ItemStyle: &opts.ItemStyle{Color: seriesColor(i)}, LineStyle: &opts.LineStyle{Width: 2, Type: seriesDash(i)}}
	switch s.Style {
	case view.Steps:
		series.Step = "end"
	case view.Dots:
		series.Symbol, series.SymbolSize, series.LineStyle.Opacity = "emptyDiamond", 11, opts.Float(0)
	case view.Guide:
		series.Symbol, series.ItemStyle.Color, series.LineStyle = "none", guideColor, &opts.LineStyle{Width: 1.5, Type: "dashed"}
	}
	return series
}

func liveBars(chart *charts.RectChart, bars []view.Bar) (names []string) {
	var data []opts.BarData
	for _, bar := range bars {
		names, data = append(names, bar.Name), append(data, opts.BarData{Name: bar.Tip, Value: bar.Value})
	}
	chart.MultiSeries = charts.MultiSeries{{Type: "bar", Data: data, ItemStyle: &opts.ItemStyle{Color: seriesColor(0)}}}
	return names
}

func liveHeat(chart *charts.RectChart, h *view.Heat) {
	data := make([]opts.HeatMapData, len(h.Cells))
	for i, cell := range h.Cells {
		data[i] = opts.HeatMapData{Name: cell.Tip, Value: []int{i % len(h.Columns), i / len(h.Columns), int(cell.Percent + 0.5)}}
	}
	chart.MultiSeries = charts.MultiSeries{{Type: "heatmap", Data: data}}
	chart.SetGlobalOptions(charts.WithVisualMapOpts(opts.VisualMap{
		Max: heatTop, Right: "0", Top: "center", Text: []string{fmt.Sprintf("≥ %d%%", heatTop), "0%"},
		InRange: &opts.VisualMapInRange{Color: heatColors},
	}))
}
