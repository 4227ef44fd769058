package publish

import (
	"context"
	_ "embed"
	"errors"
	"slices"

	"github.com/PuerkitoBio/goquery"

	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/render/pinned"
	"github.com/slicelab/slicelab/internal/serve/export/page"
)

var (
	//go:embed slides.css
	slidesStyle string
	//go:embed slides.js
	slidesScript []byte
)

// Reveal is reveal.js, with its plugin for notes.
type Reveal struct{ script, notes, style []byte }

// FindReveal returns the files that set-up has left in dir.
func FindReveal(dir string) (Reveal, error) {
	r := Reveal{pinned.Reveal.Read(dir), pinned.RevealNotes.Read(dir), pinned.RevealStyle.Read(dir)}
	if r.script == nil || r.notes == nil || r.style == nil {
		return r, errors.New("slides need reveal.js, which is not installed: run slicelab install")
	}
	return r, nil
}

// Slides returns the notebook as a deck in one HTML file. It must have been opened with [Options.Notes].
func (nb *Notebook) Slides(ctx context.Context, scripts page.Scripts, reveal Reveal) ([]byte, error) {
	// nbconvert would lose notes that come before the first slide, so they go after its first cell.
	if first := slices.IndexFunc(nb.Cells, isOnASlide); first > 0 {
		nb.Cells = slices.Concat(nb.Cells[first:first+1], nb.Cells[:first], nb.Cells[first+1:])
	}
	deck, err := nb.Article(ctx, "slides", Image.DataURL)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(nb.Cells, hasSlideBreak) {
		splitAtHeadings(deck.root)
	}
	deck.root.Children().ChildrenFiltered("section").WrapInnerHtml(`<div class="sheet">`)
	deck.root.Find(".jp-OutputArea").SetAttr("data-prevent-swipe", "")
	deck.Body = `<main class="reveal"><div class="slides">` + deck.HTML() + "</div></main>"
	deck.Own, deck.Frames = [][]byte{reveal.script, reveal.notes, slidesScript}, true
	return deck.Alone(scripts, string(reveal.style)+Style+slidesStyle)
}

func isOnASlide(cell notebook.Cell) bool {
	return !cell.IsNotes() && cell.Metadata.Slideshow.Type != "skip"
}

func hasSlideBreak(cell notebook.Cell) bool {
	return slices.Contains(slideBreaks, cell.Metadata.Slideshow.Type)
}

// splitAtHeadings divides a deck of one slide. Each heading starts a slide, and
// each further picture under it a subslide, since two seldom fit on one.
func splitAtHeadings(root nodes) {
	whole := root.Children().Remove().Children()
	for _, heading := range whole.ChildrenFiltered(markdownCell).ChildrenFiltered("* + *").Filter(headings).EachIter() {
		splitCellAt(heading)
	}
	var slide nodes
	for _, cell := range whole.Children().EachIter() {
		if slide == nil || cell.Filter(markdownCell).Children().First().Is(headings) {
			slide = root.AppendHtml("<section><section>").Children().Last().Children()
		}
		if hasPicture(cell) && hasPicture(slide) {
			// The paragraph that leads to a picture goes along: the last of several, or one that ends in a colon.
			paragraphs := slide.ChildrenFiltered(markdownCell + ":last-child").ChildrenFiltered("p:last-child")
			slide = slide.AfterHtml("<section>").Next()
			for _, leadIn := range paragraphs.Filter(`* + *, :matches(:\s*$)`).EachIter() {
				slide.AppendSelection(splitCellAt(leadIn))
			}
		}
		slide.AppendSelection(cell)
	}
}

// splitCellAt moves a child of a Markdown cell, and all that follows it, to a new cell.
func splitCellAt(child nodes) (second nodes) {
	all := child.Parent().Contents()
	second = child.Parent().AfterHtml(`<div class="jp-Cell jp-MarkdownCell jp-RenderedMarkdown" dir="auto">`).Next()
	return second.AppendSelection(all.Slice(all.IndexOfSelection(child), goquery.ToEnd))
}

func hasPicture(n nodes) bool { return n.Not("aside").Find(".slicelab, img").Length() > 0 }
