// Package rows is the table, the chart and the heat map of a user's slice of structs.
package rows

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view"
)

// Data is rows, column by column.
type Data struct {
	Type    string   // of a row, if it has a name
	Columns []Column // at least one
	Total   int      // how many rows were given, which is more than a sample has
	Cut     bool     // a sample has cut some text short
}

// Column is one field of every row. Its cells are text, so that no integer loses
// a digit and NaN survives JSON. A cell behind a nil pointer is empty.
type Column struct {
	Name  string
	Kinds kind // all that its cells have
	Cells []string
}

type kind int

const (
	number   kind = 1 << iota
	duration      // in nanoseconds
	boolean
	text
)

// Picture returns the picture.
func Picture() *view.Picture {
	return view.New("rows", document, view.Result(func(d Data) Result { return Result{d} }))
}

func (d Data) len() int { return len(d.Columns[0].Cells) }

// names lists the columns, or only those that hold numbers.
func (d Data) names(onlyNumbers bool) (all []string) {
	for _, c := range d.Columns {
		if c.isNumeric() || !onlyNumbers {
			all = append(all, c.Name)
		}
	}
	return all
}

// column finds a column. Without a name, it is one whose cells are all empty.
func (d Data) column(name string) (Column, error) {
	for _, c := range d.Columns {
		if c.Name == name {
			return c, nil
		}
	}
	if name == "" {
		return Column{Cells: make([]string, d.len())}, nil
	}
	return Column{}, fmt.Errorf("there is no column %q: use one of %s", name, strings.Join(d.names(false), ", "))
}

// isNumeric is true of a column with no values too.
func (c Column) isNumeric() bool { return c.Kinds <= duration }

func (c Column) unit() string {
	if c.Kinds == duration {
		return doc.Nanoseconds
	}
	return ""
}

// parse gives NaN for an empty cell.
func parse(cell string) float64 {
	v, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return math.NaN()
	}
	return v
}

// shown writes a cell for a reader. An integer keeps every digit.
func (c Column) shown(cell string) string {
	switch {
	case cell == "" || !c.isNumeric():
		return doc.OneLine(cell)
	case c.Kinds == number && !strings.ContainsAny(cell, ".eNI"):
		return doc.Grouped(cell)
	}
	return doc.Quantity(parse(cell), c.unit())
}
