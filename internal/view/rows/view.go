package rows

import (
	"encoding/json"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
)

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
	t := page.table()
	if look.Format != "text" || hasChart {
		t.Shorten(stillRows)
	}
	blocks := []doc.Block{{Table: t}}
	if note := page.leftOut(); note != "" {
		blocks = slices.Insert(blocks, 0, doc.Block{Text: note})
	}
	switch {
	case data.Total == 0:
		d.Say("There are no rows. The columns are %s.", doc.List(t.Head))
	case hasChart:
		d.Add(doc.Block{Fold: &doc.Fold{Summary: "The rows, to sort, filter or download", Blocks: blocks}})
	case slices.Contains([]string{"svg", "png", "pdf"}, look.Format):
		d.Add(doc.Block{Scene: drawn(t)})
	default:
		d.Add(blocks...)
	}
	return d, nil
}

func (d Data) leftOut() (note string) {
	if d.len() < d.Total {
		note = "This page holds " + doc.Number(int64(d.len())) + " of the " + count(d.Total, "row") +
			": the first, the last and an even spread of the rest. "
	}
	if d.Cut {
		note += "Long text is cut short. "
	}
	if note != "" {
		note += "Save the rows as CSV or JSON to get them whole."
	}
	return note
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
	const lineHeight, gap = 18, 16
	scene, lines := new(doc.Scene), append([]doc.Row{{Cells: t.Head, Marked: true}}, t.Rows...)
	left := doc.Margin
	for column, isNumeric := range t.Numbers {
		widths := xslices.Map(lines, func(r doc.Row) int { return doc.TextWidth(r.Cells[column], doc.FontSize) })
		widest := slices.Max(widths)
		for i, r := range lines {
			label := doc.Label{X: left, Y: (i + 1) * lineHeight, Text: r.Cells[column], Bold: r.Marked}
			if isNumeric {
				label.X += widest - widths[i]
			}
			scene.AddLabel(label)
		}
		left += widest + gap
	}
	return scene
}
