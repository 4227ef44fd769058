package cli

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

const maxRowBytes = 1 << 20

// readRow returns the next row that is not empty, without the spaces around its cells.
func readRow(table *csv.Reader) (cells []string, err error) {
	for err == nil && cmp.Or(cells...) == "" {
		cells, err = table.Read()
		cells = xslices.Map(cells, strings.TrimSpace)
	}
	if last := len(cells) - 1; table.Comma == ' ' && last > 0 && cells[last] == "" { // the line ends in a space
		cells = cells[:last]
	}
	return cells, err
}

// findHeader reads up to the first row that has the named column, so a title or comments may be above it.
// A column that is given by number is in the very first row. The separator is the first that parts that row.
func findHeader(text string, named func(cell string) bool, byNumber bool) (table *csv.Reader, header []string) {
	const separators = "\t;, \t" // the last is for a table of one column
	for i, separator := range separators {
		table = csv.NewReader(strings.NewReader(text))
		table.Comma, table.FieldsPerRecord, table.TrimLeadingSpace = separator, -1, separator != '\t'
		for cells, err := readRow(table); !errors.Is(err, io.EOF); cells, err = readRow(table) {
			parted := len(cells) > 1 || i == len(separators)-1
			if err == nil && parted && (byNumber || slices.ContainsFunc(cells, named)) {
				return table, cells
			}
			if byNumber {
				break
			}
		}
	}
	return nil, nil
}

// parseColumn reads the column of a table that has this name, or else this number.
func parseColumn(text, column string) (l lengths, err error) {
	text = plainLines(text)
	for line := range strings.Lines(text) {
		if len(line) > maxRowBytes { // the reader would make a string of each cell
			return nil, errors.New("a row is over the limit of 1 MiB")
		}
	}
	named := func(cell string) bool { return strings.EqualFold(cell, strings.TrimSpace(column)) }
	number, notNumber := strconv.Atoi(column)
	table, cells := findHeader(text, named, notNumber == nil)
	index, width := number-1, len(cells)
	if table == nil || notNumber == nil && (index < 0 || index >= width) {
		return nil, fmt.Errorf("there is no column %q in the table that starts %.80q", column, strings.TrimSpace(text))
	}
	var last []string
	for first := true; err == nil; cells, err = readRow(table) {
		switch {
		case notNumber != nil && l == nil && slices.ContainsFunc(cells, named): // any earlier one was a comment
			index, width = slices.IndexFunc(cells, named), len(cells)
			if slices.ContainsFunc(cells[index+1:], named) {
				err = fmt.Errorf("two columns are called %q: give its number", column)
			}
		case len(cells) <= index || len(cells) != width && cmp.Or(cells[min(width, len(cells)-1):]...) != "":
			err = fmt.Errorf("the first row has %d columns, and this one has %d", width, len(cells))
		case first && nameLike.MatchString(cells[index]):
		default:
			err = l.add(cells[index])
		}
		if first, last = false, cells; err != nil {
			line, _ := table.FieldPos(0)
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return nil, err
	case l.endsInTotal() && slices.ContainsFunc(last, nameLike.MatchString):
		return nil, fmt.Errorf("the last row, %.40q, may be the total of the others: "+
			"delete it, or move it up if it is a length", strings.Join(last, ","))
	}
	return l, nil
}

// endsInTotal leaves out short lists, where 1, 2, 3 is no surprise.
func (l *lengths) endsInTotal() bool {
	var sum, last int64
	for _, last = range *l {
		sum += last
	}
	return len(*l) > 3 && sum > 0 && sum == 2*last
}
