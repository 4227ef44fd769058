package publish

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"html/template"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"github.com/slicelab/slicelab/internal/serve/export/page"
)

// Style is the look of a notebook's cells.
//
//go:embed cells.css
var Style string

// Article is a notebook as the main part of a page.
type Article struct {
	Title, Summary, Lang string
	Headed               bool // the title is a heading of its own
	TeX                  bool // it has formulas
	Sections             []Section
	root                 *html.Node
}

// Section is a heading below the title.
type Section struct{ Title, ID string }

// Page returns the notebook as one HTML file.
func (nb *Notebook) Page(ctx context.Context, scripts page.Scripts) ([]byte, error) {
	a, err := nb.Article(ctx, Image.DataURL)
	if err != nil {
		return nil, err
	}
	return a.page(`<main class="alone">`+a.HTML()+"</main>").Alone(scripts, Style)
}

func (a *Article) page(body template.HTML) page.Page {
	return page.Page{Title: a.Title, Description: a.Summary, Lang: a.Lang, TeX: a.TeX, Body: body}
}

// Article converts the notebook. store gives the address of each image file that it shows.
func (nb *Notebook) Article(ctx context.Context, store func(Image) string) (*Article, error) {
	return nb.article(ctx, nb.options.HTML, store, nb.mendImages)
}

func (nb *Notebook) article(ctx context.Context, to conversion, store func(Image) string, edit func(cell object) error) (*Article, error) {
	cells, err := nb.convert(ctx, to, edit)
	if err != nil {
		return nil, err
	}
	root, err := parse(string(cells))
	if err != nil {
		return nil, err
	}
	for _, anchor := range find(root, withClass("anchor-link")) {
		dom.RemoveNode(anchor)
	}
	for _, img := range find(root, named("img")) {
		nb.placeImage(img, store)
	}
	for _, player := range find(root, named("iframe", "video", "audio", "embed", "object")) {
		nb.linkToMedia(player)
	}
	a := &Article{Lang: nb.lang(), TeX: markTeX(root), root: root}
	a.outline()
	a.Title = cmp.Or(a.Title, strings.TrimSpace(text(nb.metadata["title"])), Stem(nb.Path))
	for _, output := range find(root, withClass("slicelab")) {
		setAttribute(output, "lang", "en")
	}
	return a, nil
}

// outline reads the title, the summary and the sections from the Markdown cells.
func (a *Article) outline() {
	for _, cell := range find(a.root, withClass("jp-MarkdownCell")) {
		if dom.NodeName(cell.Parent) == "aside" { // a speaker's notes
			continue
		}
		for _, heading := range find(cell, isHeading) {
			title, id := words(heading), dom.GetAttributeOr(heading, "id", "")
			if a.Title == "" {
				a.Title, a.Headed = title, title != ""
			} else if heading.Data <= "h2" && id != "" {
				a.Sections = append(a.Sections, Section{title, id})
			}
		}
		for _, child := range dom.AllChildElements(cell) {
			if child.Data == "p" {
				a.Summary = cmp.Or(a.Summary, words(child))
			}
		}
	}
}

// HTML returns the article as it now is.
func (a *Article) HTML() template.HTML {
	var out bytes.Buffer
	for child := range a.root.ChildNodes() {
		_ = html.Render(&out, child) // a buffer takes all
	}
	return template.HTML(out.String())
}

// Relink gives each link within the notebook's own files the address that replace returns.
func (a *Article) Relink(replace func(address string) string) {
	for _, link := range find(a.root, named("a")) {
		if address := strings.TrimSpace(dom.GetAttributeOr(link, "href", "")); isRelative(address) {
			setAttribute(link, "href", replace(address))
		}
	}
}

// ShareScripts moves the scripts that outputs repeat to the addresses that store returns.
func (a *Article) ShareScripts(store func(script []byte) string) {
	for _, output := range find(a.root, withClass("slicelab")) {
		script := dom.NextSiblingElement(output)
		if dom.NodeName(script) == "script" && len(script.Attr) == 0 && script.FirstChild != nil {
			setAttribute(script, "src", store([]byte(script.FirstChild.Data)))
			script.RemoveChild(script.FirstChild)
		}
	}
}

// Cover returns the first chart, or else the first picture that a cell drew. One in a fold may be an answer.
func (a *Article) Cover() (Image, bool) {
	for _, output := range append(find(a.root, withClass("slicelab-chart")), find(a.root, withClass("jp-OutputArea"))...) {
		for _, img := range find(output, named("img")) {
			if image, err := decodeImage(dom.GetAttributeOr(img, "src", "")); err == nil && !slices.ContainsFunc(slices.Collect(img.Ancestors()), named("details")) {
				return image, true
			}
		}
	}
	return Image{}, false
}
