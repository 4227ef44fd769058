// Package figure gives the gonum/plot and go-echarts objects behind a result,
// for restyling and saving. A cell that imports it links both libraries, which
// takes longer; a cell that only calls kernelext does not.
package figure

import (
	"cmp"
	"errors"

	"github.com/go-echarts/go-echarts/v2/charts"
	"gonum.org/v1/plot"

	"github.com/slicelab/slicelab/internal/export"
	"github.com/slicelab/slicelab/internal/plots"
	"github.com/slicelab/slicelab/internal/query"
	"github.com/slicelab/slicelab/internal/view"
)

// Option chooses among the charts of a growth.
type Option func(*query.Look)

// The options. Without one, a growth is drawn as cap against len on linear axes.
var (
	Factor  Option = func(l *query.Look) { l.Metric = query.Factor } // growth factor against cap
	Unused  Option = func(l *query.Look) { l.Metric = query.Unused } // unused bytes against len
	Cost    Option = func(l *query.Look) { l.Metric = query.Cost }   // bytes allocated and copied so far
	LogAxes Option = func(l *query.Look) { l.Log = true }
)

// Figure is a drawn picture, which kernelext.Show displays.
type Figure = view.Figure

func lookOf(options []Option) (look query.Look) {
	for _, option := range options {
		option(&look)
	}
	return look
}

// Plot returns the chart or the diagram of a result.
func Plot(result any, options ...Option) (*plot.Plot, error) {
	doc, err := view.Of(result, lookOf(options))
	if err != nil {
		return nil, err
	}
	still, err := plots.Of(doc)
	return still.Plot, err
}

// Chart returns the interactive chart of a growth, a waste map or a comparison.
func Chart(result any, options ...Option) (*charts.RectChart, error) {
	doc, err := view.Of(result, lookOf(options))
	if err != nil {
		return nil, err
	}
	block, err := doc.Picture()
	if block.Chart == nil {
		return nil, cmp.Or(err, errors.New("this result has no chart"))
	}
	return plots.Live(block.Chart), nil
}

// Draw makes a figure of a plot. If live is not nil, it takes the plot's place
// wherever scripts run. The title also serves as alt text.
func Draw(title string, still *plot.Plot, live *charts.RectChart) (f Figure, err error) {
	if still == nil {
		return Figure{}, errors.New("a figure needs a still plot, so that it is never blank")
	}
	s := plots.Still{Plot: still, Width: plots.ChartWidth, Height: plots.ChartHeight}
	f.Alt = title
	if f.SVG, err = s.Encode("svg", 0); err == nil {
		f.PNG, err = s.Encode("png", plots.ScreenDPI)
	}
	if err == nil && live != nil {
		f.Option, err = plots.Option(live)
	}
	return f, err
}

// Save writes a result in the format that the path ends in: .svg, .png, .pdf,
// .json, .csv or .txt. It replaces the file whole or not at all.
func Save(result any, path string, options ...Option) error {
	return export.Save(result, lookOf(options), path, plots.Picture)
}
