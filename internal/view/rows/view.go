package rows

import (
	"encoding/json"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
)

const saveWhole = "Save writes the rows whole, as CSV or JSON."

// document labels nothing as measured or simulated, since it cannot know where the numbers came from.
func document(results []Result, look view.Look) (d doc.Doc, err error) {
	data := results[0].data
	d.Title, d.Label = count(data.Total, "row"), count(len(data.Columns), "column")
	if data.Type != "" {
		d.Title += " of " + data.Type
	}
	page := data
	if isWhole := look.Format == "csv" || look.Format == "text"; !isWhole {
		page = data.sample()
	}
	d.Data = page.records()
	hasChart := look.X != ""
	if hasChart {
		if err := addChart(&d, data, look); err != nil {
			return d, err
		}
	}
	t, listing := page.table(), doc.Doc{}
	if showsAll := look.Format == "text" && !hasChart; !showsAll && len(t.Rows) > stillRows {
		t.Shorten(stillRows)
		t.Rows[stillRows/2].Cells[0] = "… " + doc.Number(data.Total-stillRows) + " more"
	}
	held := count(page.len(), "row")
	if page.len() < data.Total {
		held += " of the " + doc.Number(data.Total)
		listing.Say("This page holds %s: the first, the last and an even spread of the rest. %s", held, saveWhole)
	}
	if page.Cut {
		listing.Say("Long text is cut short. %s", saveWhole)
	}
	listing.Add(doc.Block{Table: t})
	switch {
	case data.Total == 0:
		d.Say("There are no rows. The columns are %s.", doc.List(t.Head))
	case hasChart:
		d.AddFold("The table: "+held, listing.Blocks...)
	case slices.Contains([]string{"svg", "png", "pdf"}, look.Format):
		d.Add(doc.Block{Scene: drawn(t)})
	default:
		d.Add(listing.Blocks...)
	}
	return d, nil
}

func (d Data) records() [][]any {
	records := [][]any{xslices.Map(d.Columns, func(c Column) any { return c.Name })}
	for row := range d.len() {
		records = append(records, xslices.Map(d.Columns, func(c Column) any {
			if c.isNumeric() {
				return json.Number(c.Cells[row]) // as a string, -1 would be taken for a formula
			}
			return c.Cells[row]
		}))
	}
	return records
}

func (d Data) table() *doc.Table {
	t := &doc.Table{Head: d.names(false), Numbers: xslices.Map(d.Columns, Column.isNumeric)}
	for row := range d.len() {
		cells := xslices.Map(d.Columns, func(c Column) string { return c.shown(c.Cells[row]) })
		t.AddRow(cells...)
		t.Browse = append(t.Browse, cells)
	}
	return t
}

// drawn returns a table as a picture.
func drawn(t *doc.Table) *doc.Scene {
	scene := new(doc.Scene)
	for _, line := range t.Lines() {
		scene.AddLabel(doc.PlainText, doc.Margin, max(scene.Height, doc.Margin)+8, line)
	}
	return scene
}
