package publish

import (
	"maps"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

var (
	publishedTags = []string{notebook.RemoveInput, notebook.HideInput, notebook.SkipExecution, notebook.RaisesException}
	shownRawTypes = []notebook.Label{"", "text/html", "text/markdown"}
	slideBreaks   = []notebook.Label{"fragment", "subslide", "slide"} // from the weakest
)

// keepWhatIsShown drops the cells, and the parts of cells, that a reader would not see.
func (nb *Notebook) keepWhatIsShown() {
	var kept []notebook.Cell
	var pendingBreak notebook.Label // a removed cell passes its slide break to the next
	for _, cell := range nb.Cells {
		slide := &cell.Metadata.Slideshow.Type
		if slices.Index(slideBreaks, *slide) > slices.Index(slideBreaks, pendingBreak) {
			pendingBreak = *slide
		}
		nb.LacksCode = nb.LacksCode || cell.Type == "code" && cell.Removed()
		if cell.Tagged(notebook.RemoveOutput) {
			cell.Outputs = cell.Outputs[:0]
		}
		if nb.isGone(cell) {
			continue
		}
		if !cell.IsNotes() && *slide != "skip" {
			*slide, pendingBreak = pendingBreak, ""
		}
		kept = append(kept, visiblePart(cell))
	}
	nb.Cells = kept
}

func (nb *Notebook) isGone(cell notebook.Cell) bool {
	nothingLeft := cell.Tagged(notebook.RemoveInput) && len(cell.Outputs) == 0
	neverShown := cell.Type == "raw" && !slices.Contains(shownRawTypes, cell.Metadata.RawType)
	return cell.Tagged(notebook.RemoveCell) || cell.IsNotes() && !nb.Notes || nothingLeft || neverShown
}

// visiblePart returns a cell without removed code, comments in Markdown, unused attachments and the author's own tags.
func visiblePart(cell notebook.Cell) notebook.Cell {
	cell.Metadata.Tags = xslices.Filter(publishedTags, cell.Tagged) // the templates know one spelling
	if cell.Tagged(notebook.RemoveInput) {
		cell.Source = ""
	}
	if cell.Type != "code" {
		cell.Source = withoutComments(cell.Source)
	}
	var used []string
	replaceImages(cell.Source, func(address string) string {
		used = append(used, Spellings(strings.TrimPrefix(address, attachmentScheme))...)
		return ""
	})
	maps.DeleteFunc(cell.Attachments, func(name string, _ notebook.Bundle) bool { return !slices.Contains(used, name) })
	return cell
}
