package kernelext

import (
	"errors"
	"slices"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/rows"
)

// Table shows a slice of structs, or of pointers to them, as a table that a reader
// can sort, filter and download. Each field is a column, and so is each field of
// a nested struct, such as "Elem.Size". It takes up to a million rows.
func Table(rows any, options ...Option) {
	newCall().configure("Table", options).sendRows(rows)
}

// Chart draws column y of a [Table] against column x: as a line if x holds numbers,
// and else as bars. Rows that share an x are drawn as their median and their range.
// It takes the options [By], [LogAxes] and [SaveAs].
func Chart(rows any, x, y string, options ...Option) {
	c := callFor(view.Columns{X: x, Y: y}, x, y)
	c.configure("Chart", options, &c.Look, &c.Look.Columns).sendRows(rows)
}

// HeatMap draws a grid of the columns x and y of a [Table], shaded by the median of value.
// With [LogAxes], the shades follow its logarithm.
func HeatMap(rows any, x, y, value string, options ...Option) {
	c := callFor(view.Columns{X: x, Y: y, Value: value}, x, y, value)
	c.configure("HeatMap", options, &c.Look).sendRows(rows)
}

// By gives a [Chart] a series for each value of a column.
func By(column string) Option {
	return option("By", func(c *view.Columns) { c.By = column })
}

func callFor(columns view.Columns, required ...string) *call {
	if slices.Contains(required, "") {
		check(errors.New(`a column's name is empty: give the name of a field, such as "Len"`))
	}
	c := newCall()
	c.Look.Columns = columns
	return c
}

func (c *call) sendRows(slice any) { c.send(must(rows.Of(slice))) }
