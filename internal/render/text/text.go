// Package text renders a document for a terminal.
package text

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
)

// Render returns the document as plain text.
func Render(d doc.Doc) string { return render(d, nil) }

// Coloured is [Render] for a terminal that shows colours.
func Coloured(d doc.Doc) string {
	return render(d, map[string]string{"+": "\x1b[32m", "-": "\x1b[31m"})
}

func render(d doc.Doc, colours map[string]string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n%s\n", doc.OneLine(d.Title), doc.OneLine(d.Label))
	writeBlocks(&b, d.Blocks, colours)
	return b.String()
}

func writeBlocks(b *strings.Builder, blocks []doc.Block, colours map[string]string) {
	for _, block := range blocks {
		text := block.Heading + block.Text + block.Code
		switch {
		case block.IsDiff:
			b.WriteString("\n")
			for _, line := range doc.DiffLines(doc.Visible(block.Code)) {
				if colour := colours[line.Change]; colour != "" {
					line.Text = colour + line.Text + "\x1b[0m"
				}
				b.WriteString(line.Text + "\n")
			}
			continue
		case block.Alert != "":
			text = "! " + block.Alert
		case block.Aside != "":
			text = doc.AsidePrefix + block.Aside
		case block.Table != nil:
			text = strings.Join(block.Table.Lines(), "\n")
		case block.Scene != nil:
			text = block.Scene.Plain
		case block.Stepper != nil:
			text = stepper(block.Stepper)
		case block.Fold != nil && !block.Fold.PageOnly:
			writeBlocks(b, block.Fold.Blocks, colours)
		}
		if text != "" {
			fmt.Fprintf(b, "\n%s\n", doc.Visible(strings.TrimRight(text, "\n")))
		}
	}
}

// stepper gives each step with the lines of its picture that are new.
func stepper(s *doc.Stepper) string {
	var b strings.Builder
	var shown map[string]bool
	for i, f := range s.Frames {
		fmt.Fprintf(&b, "%d. %s: %s\n", i+1, f.Caption, doc.Cut(s.Statement(f.Line), 100))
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
