package view

import (
	"fmt"
	"strings"
)

// Text returns the document for a terminal.
func (d Doc) Text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n%s\n", oneLine(d.Title), oneLine(d.Label))
	writeBlocks(&b, d.Blocks)
	return b.String()
}

func writeBlocks(b *strings.Builder, blocks []Block) {
	for _, block := range blocks {
		text := block.Heading + block.Text + block.Code
		switch {
		case block.Alert != "":
			text = "! " + block.Alert
		case block.Aside != "":
			text = AsidePrefix + block.Aside
		case block.Table != nil:
			text = block.Table.text()
		case block.Scene != nil:
			text = block.Scene.Plain
		case block.Stepper != nil:
			text = block.Stepper.text()
		case block.Fold != nil && !block.Fold.PageOnly:
			writeBlocks(b, block.Fold.Blocks)
		}
		if text != "" {
			fmt.Fprintf(b, "\n%s\n", Visible(strings.TrimRight(text, "\n")))
		}
	}
}

// Numeric reports whether a column holds only numbers.
func (t *Table) Numeric(column int) bool {
	for _, row := range t.Rows {
		if strings.Trim(row.Cells[column], "0123456789,.%×-–…▸ BK") != "" {
			return false
		}
	}
	return true
}

func (t *Table) text() string {
	rows := append([]Row{{Cells: t.Head}}, t.Rows...)
	lines := make([]string, len(rows))
	for column := range t.Head {
		cells := mapped(rows, func(r Row) string { return oneLine(r.Cells[column]) })
		widest, numeric := 0, t.Numeric(column)
		for _, cell := range cells {
			widest = max(widest, columns(cell))
		}
		for i, cell := range cells {
			if pad := strings.Repeat(" ", widest-columns(cell)); numeric {
				lines[i] += pad + cell + "  "
			} else {
				lines[i] += cell + pad + "  "
			}
		}
	}
	return strings.Join(mapped(lines, func(line string) string { return strings.TrimRight(line, " ") }), "\n")
}

// text gives each step with the lines of its picture that are new.
func (s *Stepper) text() string {
	var b strings.Builder
	var shown map[string]bool
	for i, f := range s.Frames {
		fmt.Fprintf(&b, "%d. %s: %s\n", i+1, f.Caption, cut(strings.TrimSpace(s.Code(f.Line)), 100))
		for _, note := range f.Notes {
			fmt.Fprintf(&b, "     %s\n", note)
		}
		now := map[string]bool{}
		for line := range strings.Lines(f.Scene.Plain) {
			if now[line] = true; !shown[line] && b.Len() < maxStepperText {
				b.WriteString("     " + line)
			}
		}
		shown = now
	}
	if b.Len() >= maxStepperText {
		b.WriteString("(The later steps are listed without their slices.)\n")
	}
	return b.String()
}

const maxStepperText = 40_000

// Code returns a line of the source, counted from 1.
func (s *Stepper) Code(line int) string {
	if line < 1 || line > len(s.Lines) {
		return ""
	}
	return s.Lines[line-1]
}
