package publish

import (
	"strings"

	"github.com/PuerkitoBio/goquery"
)

// nodes are elements of an HTML tree.
type nodes = *goquery.Selection

// Selectors.
const (
	headings     = "h1, h2, h3, h4, h5, h6"
	markdownCell = ".jp-MarkdownCell"
	notBlank     = `:matches(\S)`
)

// parse returns an element that holds a fragment of HTML.
func parse(fragment string) (nodes, error) {
	doc, err := goquery.NewDocumentFromReader(strings.NewReader("<!doctype html><body>" + fragment))
	if err != nil {
		return nil, err
	}
	return doc.Find("body"), nil
}

// replaceWith puts the empty element that a tag opens in n's place, and returns it.
func replaceWith(n nodes, tag string) nodes {
	defer n.Remove()
	return n.AfterHtml(tag).Next()
}

func words(n nodes) string { return strings.Join(strings.Fields(n.Text()), " ") }
