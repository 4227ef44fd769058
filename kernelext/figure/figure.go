// Package figure gives the gonum/plot and go-echarts objects behind a result,
// for restyling and saving. A cell that imports it links both libraries, which
// takes longer; a cell that only calls kernelext does not.
package figure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/go-echarts/go-echarts/v2/charts"
	"gonum.org/v1/plot"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/render/interactive"
	render "github.com/slicelab/slicelab/internal/render/plot"
	"github.com/slicelab/slicelab/internal/serve/export"
	"github.com/slicelab/slicelab/internal/serve/pictures"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/growth"
	"github.com/slicelab/slicelab/internal/view/rows"
	"github.com/slicelab/slicelab/sim"
)

// Option chooses among the charts of a growth, or of a slice of structs.
type Option func(*view.Look)

// The options. Without one, a growth is drawn as cap against len on linear axes.
var (
	Factor  Option = func(l *view.Look) { l.Metric = growth.Factor } // growth factor against cap
	Unused  Option = func(l *view.Look) { l.Metric = growth.Unused } // unused bytes against len
	Cost    Option = func(l *view.Look) { l.Metric = growth.Cost }   // bytes allocated and copied so far
	LogAxes Option = func(l *view.Look) { l.Log = true }
)

// Columns draws a slice of structs as kernelext.Chart does. An empty by gives one series.
func Columns(x, y, by string) Option {
	return func(l *view.Look) { l.Columns = view.Columns{X: x, Y: y, By: by} }
}

// HeatMap draws a slice of structs as kernelext.HeatMap does.
func HeatMap(x, y, value string) Option {
	return func(l *view.Look) { l.Columns = view.Columns{X: x, Y: y, Value: value} }
}

// Figure is a drawn picture, which kernelext.Show displays and kernelext.Save writes.
type Figure = doc.Figure

func lookOf(options []Option) (look view.Look) {
	for _, option := range options {
		option(&look)
	}
	return look
}

func complete(result any) (view.Answer, error) {
	answer, err := pictures.Answer(context.Background(), result, sim.Host(), func(string) {})
	if !errors.Is(err, view.ErrNoPicture) || rows.TypeOf(result) == nil {
		return answer, err
	}
	data, err := rows.Of(result)
	if err != nil {
		return answer, err
	}
	return complete(data)
}

func document(result any, options []Option) (doc.Doc, error) {
	answer, err := complete(result)
	if err != nil {
		return doc.Doc{}, err
	}
	return answer.Doc(lookOf(options))
}

// Plot returns the chart or the diagram of a result.
func Plot(result any, options ...Option) (*plot.Plot, error) {
	d, err := document(result, options)
	if err != nil {
		return nil, err
	}
	warn(render.FontAdvice(d))
	still, err := render.Main(d)
	return still.Plot, err
}

// Chart returns the interactive chart of a growth, a waste map or a comparison.
func Chart(result any, options ...Option) (*charts.RectChart, error) {
	d, err := document(result, options)
	if err != nil {
		return nil, err
	}
	block, err := d.Picture()
	if block.Chart == nil {
		return nil, cmp.Or(err, errors.New("this result has no chart"))
	}
	return interactive.Chart(block.Chart), nil
}

// Draw makes a figure of a plot. If live is not nil, it takes the plot's place
// wherever scripts run. The title also serves as alt text.
func Draw(title string, still *plot.Plot, live *charts.RectChart) (Figure, error) {
	if still == nil {
		return Figure{}, errors.New("a figure needs a still plot, so that it is never blank")
	}
	s, f := render.Fitted(still), Figure{Alt: title}
	warn(s.FontAdvice())
	var errs [4]error
	f.SVG, errs[0] = s.Encode("svg")
	f.PDF, errs[1] = s.Encode("pdf")
	if f.PrintPNG, errs[2] = s.Encode("png"); errs[2] == nil {
		f.PNG = s.ScreenPNG()
	}
	if live != nil {
		f.Option, errs[3] = interactive.Option(live)
	}
	return f, cmp.Or(errs[:]...)
}

// Save writes a result in the format that the path ends in: .svg, .png, .pdf,
// .html, .json, .csv or .txt. It replaces the file whole or not at all.
func Save(result any, path string, options ...Option) error {
	answer, err := complete(result)
	if err != nil {
		return err
	}
	warn(export.FontAdvice(answer, lookOf(options), export.FormatOf(path)))
	return export.Save(answer, lookOf(options), path)
}

func warn(line string) {
	if line != "" {
		fmt.Fprintln(os.Stderr, "slicelab:", line)
	}
}
