package cli

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/number"
	"github.com/slicelab/slicelab/sim"
)

var (
	errTooManyLengths = fmt.Errorf("there are more than %d lengths, which is the limit", sim.MaxLengths)

	// oneOrSeveral is how some countries write one number: 1 000, 1,200 or 3,0.
	oneOrSeveral = regexp.MustCompile(`^(\d{1,3}(\p{Zs}\d{3})+|\d{1,3}(,\d{3})+|\d+,0+)$|\d[\p{Zs},]0\d\d\b`)
	// thousands is no list, since nobody starts a length with a zero.
	thousands  = regexp.MustCompile(`^\d{1,3}(,\d{3})*,0\d\d(,\d{3})*$`)
	zeroTenths = regexp.MustCompile(`^(\d+)\.(0+)$`)
	nameLike   = regexp.MustCompile(`^[^\pL\d]*\pL`)
)

// row is a line of a table, without the spaces around it and its cells.
type row struct {
	text  string
	cells []string
}

func (r row) isHeader() bool { return nameLike.MatchString(r.text) }

// eachRow visits the rows that are not empty, and adds the line to an error.
func eachRow(text string, visit func(row) error) error {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	table := csv.NewReader(strings.NewReader(text))
	table.Comma, table.FieldsPerRecord = ' ', -1
	for _, separator := range ",;\t" { // a later one may stand around cells that hold an earlier one
		if strings.ContainsRune(text, separator) {
			table.Comma = separator
		}
	}
	table.TrimLeadingSpace = table.Comma != '\t'
	for line := range strings.Lines(text) {
		if strings.Count(line, string(table.Comma)) > 2*sim.MaxLengths {
			return errTooManyLengths // before the reader makes a string of each
		}
	}
	for {
		start := table.InputOffset()
		cells, err := table.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if cmp.Or(cells...) == "" {
			continue
		}
		if err := visit(row{strings.TrimSpace(text[start:table.InputOffset()]), cells}); err != nil {
			line, _ := table.FieldPos(0)
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
}

// lengths is a list that refuses to grow past the limit.
type lengths []int64

func (l *lengths) add(word string) error {
	if len(*l) == sim.MaxLengths {
		return errTooManyLengths
	}
	if m := zeroTenths.FindStringSubmatch(word); m != nil {
		if len(m[2]) == 3 && len(m[1]) <= 3 && m[1] != "0" {
			return fmt.Errorf("%s may be %s or %[2]s000: write it without the point", word, m[1])
		}
		word = m[1]
	}
	n, err := number.Parse(word)
	if err != nil {
		return fmt.Errorf("%.40q as a length: %w", word, err)
	}
	*l = append(*l, n)
	return nil
}

// addWords adds words that are known to be apart, as a command's arguments are.
// Commas may part a word further.
func (l *lengths) addWords(text string) error {
	for word := range strings.FieldsSeq(text) {
		word = strings.Trim(word, ",")
		if err := l.addRow(word, strings.SplitSeq(word, ",")); err != nil {
			return err
		}
	}
	return nil
}

// addRow adds each number in the cells, unless the whole may be one number.
func (l *lengths) addRow(whole string, cells iter.Seq[string]) error {
	whole = strings.Trim(whole, ",;") // empty cells at either end
	if len(whole) < 40 && thousands.MatchString(whole) {
		return l.add(whole)
	}
	if !strings.Contains(whole, `"`) && oneOrSeveral.MatchString(whole[:min(len(whole), 200)]) {
		return mayBeOne(whole)
	}
	for cell := range cells {
		if len(cell) < 40 && !strings.Contains(cell, ",") && oneOrSeveral.MatchString(cell) {
			return mayBeOne(cell)
		}
		for word := range strings.FieldsSeq(cell) {
			if err := l.add(word); err != nil {
				return err
			}
		}
	}
	return nil
}

func mayBeOne(text string) error {
	return fmt.Errorf("%.40q may be one length or several: write each as plain digits, with a comma and a space between them, or name a column with --column", text)
}

// parseSlice reads what stands between brackets, where 10,100 is two lengths, as in JSON.
func parseSlice(text string) (l lengths, err error) {
	for word := range strings.FieldsSeq(text) {
		if word = strings.Trim(word, ","); thousands.MatchString(word) {
			word = strings.ReplaceAll(word, ",", "")
		}
		for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == ',' }) {
			if err := l.add(part); err != nil {
				return nil, err
			}
		}
	}
	return l, nil
}

// parseList reads a slice as Go or JSON prints it, or else lines of lengths under
// an optional name. Lines that look like a table are refused.
func parseList(text string) (l lengths, err error) {
	if inner, ok := strings.CutPrefix(strings.TrimSpace(text), "["); ok {
		return parseSlice(strings.TrimSuffix(inner, "]"))
	}
	var header *row
	widths := map[int]bool{}
	err = eachRow(text, func(r row) error {
		if header == nil && l == nil && r.isHeader() {
			header = &r
			return nil
		}
		before := len(l)
		err := l.addRow(r.text, slices.Values(r.cells))
		width := len(l) - before
		switch {
		case header != nil && len(r.cells) > 1 && len(header.cells) > 1 && (err != nil || width > 1):
			return fmt.Errorf("this is a table: choose the lengths with --column, from %.80q", header.text)
		case err == nil && width > 1 && (widths[width] || header != nil):
			return fmt.Errorf("%.40q is a row of a table: choose the lengths with --column and a number from 1 to %d", r.text, width)
		}
		widths[width] = true
		return err
	})
	return l, err
}

// parseColumn reads the column of a table that has this name, or else this number.
func parseColumn(text, column string) (l lengths, err error) {
	column = strings.TrimSpace(column)
	named := func(cell string) bool { return strings.EqualFold(cell, column) }
	index, width := 0, 0
	var last row
	err = eachRow(text, func(r row) error {
		if width == 0 {
			width = len(r.cells)
			n, notNumber := strconv.Atoi(column)
			if index = n - 1; notNumber != nil {
				index = slices.IndexFunc(r.cells, named)
			}
			switch {
			case index < 0 || index >= width:
				return fmt.Errorf("there is no column %q in %.80q: give a name from the first line, or a number from 1 to %d", column, r.text, width)
			case notNumber != nil && slices.ContainsFunc(r.cells[index+1:], named):
				return fmt.Errorf("two columns are called %q: give its number", column)
			case notNumber != nil || nameLike.MatchString(r.cells[index]):
				return nil
			}
		}
		if len(r.cells) <= index || len(r.cells) != width && cmp.Or(r.cells[min(width, len(r.cells)-1):]...) != "" {
			return fmt.Errorf("%.40q has %d columns, and the first line has %d", r.text, len(r.cells), width)
		}
		if r.cells[index] == "" {
			return errors.New("the length is missing")
		}
		last = r
		return l.add(r.cells[index])
	})
	if err == nil && l.endsInTotal() && slices.ContainsFunc(last.cells, nameLike.MatchString) {
		err = fmt.Errorf("the last line, %.40q, may be the total of the others: delete it, or move it up if it is a length", last.text)
	}
	return l, err
}

// endsInTotal leaves out short lists, where 1, 2, 3 is no surprise.
func (l *lengths) endsInTotal() bool {
	if len(*l) < 4 {
		return false
	}
	var sum int64
	for _, n := range *l {
		sum += n
	}
	return sum > 0 && sum == 2*(*l)[len(*l)-1]
}
