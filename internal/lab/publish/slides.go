package publish

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"github.com/slicelab/slicelab/internal/render/pinned"
	"github.com/slicelab/slicelab/internal/serve/export/page"
)

var (
	//go:embed slides.css
	slidesStyle string
	//go:embed slides.js
	slidesScript []byte
)

// Projector is reveal.js.
type Projector struct{ script, notes, style []byte }

// FindProjector returns the one that set-up has left in dir.
func FindProjector(dir string) (Projector, error) {
	p := Projector{pinned.Reveal.Read(dir), pinned.RevealNotes.Read(dir), pinned.RevealStyle.Read(dir)}
	if p.script == nil || p.notes == nil || p.style == nil {
		return p, errors.New("slides need reveal.js, which is not installed: run slicelab install")
	}
	return p, nil
}

// Slides returns the notebook as a deck in one HTML file. It must have been opened with [Options.Notes].
func (nb *Notebook) Slides(ctx context.Context, scripts page.Scripts, p Projector) ([]byte, error) {
	divided := false
	a, err := nb.article(ctx, nb.options.Slides, Image.DataURL, func(cell object) error {
		divided = divided || startsPart(cell)
		return nb.mendImages(cell)
	})
	if err != nil {
		return nil, err
	}
	if !divided {
		splitAtHeadings(a.root)
	}
	for _, stack := range dom.AllChildElements(a.root) {
		for _, slide := range dom.AllChildElements(stack) {
			if slide.Data == "section" {
				wrapChildren(slide, "div")
				setAttribute(slide.FirstChild, "class", "sheet")
			}
		}
	}
	for _, output := range find(a.root, withClass("jp-OutputArea")) {
		setAttribute(output, "data-prevent-swipe", "")
	}
	deck := a.page(`<main class="reveal"><div class="slides">` + a.HTML() + "</div></main>")
	deck.Own, deck.Frames = [][]byte{p.script, p.notes, slidesScript}, true
	return deck.Alone(scripts, string(p.style)+Style+slidesStyle)
}

func slideType(cell object) string {
	return text(field(field(cell, "metadata"), "slideshow")["slide_type"])
}

var partsOfADeck = []string{"fragment", "subslide", "slide"} // from the least

func startsPart(cell object) bool { return slices.Contains(partsOfADeck, slideType(cell)) }

// keepBreaks has the next cell start the slide that a cell which is gone would have.
// It also puts notes that precede all slides after the first cell, where nbconvert looks for them.
func keepBreaks(cells []object, gone func(object) bool) (kept []object) {
	rank := func(kind string) int { return slices.Index(partsOfADeck, kind) }
	var pending string
	begun := false
	for _, cell := range cells {
		kind := slideType(cell)
		if rank(kind) > rank(pending) {
			pending = kind
		}
		switch {
		case gone(cell):
		case kind == "notes" || kind == "skip":
			kept = append(kept, cell)
		default:
			if rank(pending) > rank(kind) {
				metadataOf(cell)["slideshow"] = object{"slide_type": pending}
			}
			if pending = ""; begun {
				kept = append(kept, cell)
			} else {
				kept, begun = slices.Insert(kept, 0, cell), true
			}
		}
	}
	return kept
}

// splitAtHeadings divides a deck of one slide. Each heading starts a slide, and
// each further picture under it a subslide, since two seldom fit on one.
func splitAtHeadings(root *html.Node) {
	whole := dom.FirstChildElement(root)
	parts := dom.AllChildElements(dom.FirstChildElement(whole))
	dom.RemoveNode(whole)
	var stack, slide *html.Node
	for _, cell := range parts {
		for _, part := range cutAtHeadings(cell) {
			if stack == nil || startsWithHeading(part) {
				stack, slide = element("section", ""), nil
				root.AppendChild(stack)
			}
			if slide == nil || hasPicture(part) && hasPicture(slide) {
				full := slide
				slide = element("section", "")
				stack.AppendChild(slide)
				moveLeadIn(full, slide)
			}
			dom.RemoveNode(part)
			slide.AppendChild(part)
		}
	}
}

// moveLeadIn takes along the paragraph that leads to a picture: the last of several, or one that ends in a colon.
func moveLeadIn(from, to *html.Node) {
	if from == nil || !dom.HasClass(from.LastChild, "jp-MarkdownCell") {
		return
	}
	paragraphs := dom.AllChildElements(from.LastChild)
	if n := len(paragraphs); n > 0 && paragraphs[n-1].Data == "p" && (n > 1 || strings.HasSuffix(words(paragraphs[0]), ":")) {
		to.AppendChild(cellLike(from.LastChild))
		dom.RemoveNode(paragraphs[n-1])
		to.LastChild.AppendChild(paragraphs[n-1])
	}
}

func cellLike(cell *html.Node) *html.Node {
	return element("div", "", "class", dom.GetAttributeOr(cell, "class", ""), "dir", "auto")
}

var isHeading = named("h1", "h2", "h3", "h4", "h5", "h6")

func startsWithHeading(cell *html.Node) bool {
	first := dom.FirstChildElement(cell)
	return dom.HasClass(cell, "jp-MarkdownCell") && first != nil && isHeading(first)
}

func hasPicture(n *html.Node) bool {
	return n.Data != "aside" && len(find(n, func(e *html.Node) bool { return dom.HasClass(e, "slicelab") || e.Data == "img" })) > 0
}

// cutAtHeadings returns a Markdown cell as several, where it has headings within it.
func cutAtHeadings(cell *html.Node) []*html.Node {
	parts := []*html.Node{cell}
	if !dom.HasClass(cell, "jp-MarkdownCell") {
		return parts
	}
	first := dom.FirstChildElement(cell)
	for _, child := range dom.AllChildNodes(cell) {
		if child != first && child.Type == html.ElementNode && isHeading(child) {
			parts = append(parts, cellLike(cell))
		}
		if len(parts) > 1 {
			dom.RemoveNode(child)
			parts[len(parts)-1].AppendChild(child)
		}
	}
	return parts
}
