package kernelext

import (
	"fmt"
	"os"
	"strings"

	"github.com/slicelab/slicelab/internal/serve/wire"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/rows"
)

// Show draws any result of sim, layout, inspect, measure, trace, blame, profile
// or figure, or a slice of results of one type. A []sim.Growth is overlaid in one chart.
// Any other slice of structs is shown as a [Table].
func Show(result any, options ...Option) {
	c := newCall()
	c.configure("Show", options, &c.Look).sendResult(result)
}

// Save writes a result or a slice of structs, without drawing it, in the format
// that the path ends in: .json, .csv, .txt, .svg, .png, .pdf or .html.
func Save(result any, path string, options ...Option) {
	c := newCall()
	c.SaveAs, c.Show = []string{path}, wire.Nowhere
	c.configure("Save", options, &c.Look).sendResult(result)
}

// sendResult falls back on a table for rows that have no picture of their own.
// Only the server knows which of slicelab's types have one, and its errors arrive as text.
func (c *call) sendResult(result any) {
	row := rows.TypeOf(result)
	if row == nil || isOurs(row.PkgPath()) {
		err := c.trySend(result)
		if row == nil || err == nil || !strings.HasSuffix(err.Error(), view.ErrNoPicture.Error()) {
			check(err)
			return
		}
	}
	c.sendRows(result)
}

func isOurs(pkg string) bool {
	return strings.HasPrefix(pkg, "github.com/slicelab/slicelab/") && !strings.HasSuffix(pkg, "_test")
}

// draw applies a helper's options to the request that it points at, and shows the answer.
func draw(helper string, request any, options []Option) {
	newCall().configure(helper, options, partsOf(request)...).send(request)
}

func warn(line string) {
	if line != "" {
		fmt.Fprintln(os.Stderr, "slicelab:", line)
	}
}

// check ends the cell, or panics outside a notebook, if there is an error.
func check(err error) {
	if err == nil {
		return
	}
	if !inNotebook() {
		panic(err)
	}
	warn(err.Error())
	os.Exit(1)
}

// must is [check] for a call that also has a value.
func must[T any](value T, err error) T {
	check(err)
	return value
}
