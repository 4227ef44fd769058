package doc

import (
	"strings"
)

// Table is rows of text. Columns that hold only numbers align right.
type Table struct {
	Head []string
	Rows []Row
	// Panels is how many side-by-side parts a long table is cut into on a page.
	Panels int
	Code   bool // whether spaces in cells matter
	// Numbers says which columns hold numbers. If it is nil, their cells tell.
	Numbers []bool
	// Browse holds the rows before Shorten, if a reader may filter them and page through them.
	Browse [][]string
}

// Row is one line of a [Table].
type Row struct {
	Cells  []string
	Tips   []string // none, or one for each cell
	Marked bool
	Link   string // an https address, to which the first cell leads
}

// Tip returns what a cell says under the pointer, if anything.
func (r Row) Tip(column int) string {
	if column >= len(r.Tips) || r.Tips[column] == r.Cells[column] {
		return ""
	}
	return r.Tips[column]
}

// AddRow appends a row.
func (t *Table) AddRow(cells ...string) { t.AddMarked(false, cells...) }

// AddMarked appends a row that stands out if marked.
func (t *Table) AddMarked(marked bool, cells ...string) {
	t.Rows = append(t.Rows, Row{Cells: cells, Marked: marked})
}

// Shorten keeps the first and last rows of a table that has more than limit.
func (t *Table) Shorten(limit int) {
	if extra := len(t.Rows) - limit; extra > 0 {
		gap := Row{Cells: make([]string, len(t.Head))}
		gap.Cells[0] = "…"
		t.Rows = append(append(t.Rows[:limit/2:limit/2], gap), t.Rows[limit/2+extra:]...)
	}
}

// Numeric reports whether a column holds only numbers.
func (t *Table) Numeric(column int) bool {
	if t.Numbers != nil {
		return t.Numbers[column]
	}
	for _, row := range t.Rows {
		if strings.Trim(row.Cells[column], "0123456789,.%×-–…▸ BKMGTi") != "" {
			return false
		}
	}
	return true
}

// Lines lays the table out in a font of one width.
func (t *Table) Lines() []string {
	rows := append([]Row{{Cells: t.Head}}, t.Rows...)
	lines := make([]string, len(rows))
	for column := range t.Head {
		widest, numeric := 0, t.Numeric(column)
		for _, row := range rows {
			widest = max(widest, Columns(OneLine(row.Cells[column])))
		}
		for i, row := range rows {
			cell := OneLine(row.Cells[column])
			if pad := strings.Repeat(" ", widest-Columns(cell)); numeric {
				lines[i] += pad + cell + "  "
			} else {
				lines[i] += cell + pad + "  "
			}
		}
	}
	for i, row := range rows {
		lines[i] = strings.TrimRight(lines[i]+row.Link, " ")
	}
	return lines
}
