package publish

import (
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// parse returns an element that holds a fragment of HTML.
func parse(fragment string) (*html.Node, error) {
	root := element("div", "")
	nodes, err := html.ParseFragment(strings.NewReader(fragment), root)
	for _, n := range nodes {
		root.AppendChild(n)
	}
	return root, err
}

// element takes its attributes as names and values in turn.
func element(tag, text string, attributes ...string) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: tag, DataAtom: atom.Lookup([]byte(tag))}
	for pair := range slices.Chunk(attributes, 2) {
		setAttribute(n, pair[0], pair[1])
	}
	if text != "" {
		n.AppendChild(&html.Node{Type: html.TextNode, Data: text})
	}
	return n
}

func setAttribute(n *html.Node, name, value string) {
	n.Attr = append(slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }), html.Attribute{Key: name, Val: value})
}

// find returns a list, so that the tree may change while it is used.
func find(root *html.Node, wanted func(*html.Node) bool) (found []*html.Node) {
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && wanted(n) {
			found = append(found, n)
		}
	}
	return found
}

func named(tags ...string) func(*html.Node) bool {
	return func(n *html.Node) bool { return slices.Contains(tags, n.Data) }
}

func withClass(class string) func(*html.Node) bool {
	return func(n *html.Node) bool { return dom.HasClass(n, class) }
}

func words(n *html.Node) string { return strings.Join(strings.Fields(dom.CollectText(n)), " ") }
