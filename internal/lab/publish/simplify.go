package publish

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
)

// fromHTML keeps what a reader without scripts sees. Hosts of Markdown drop
// styles and pictures that are held in addresses, so the HTML would not do.
func (p post) fromHTML(fragment string) (string, error) {
	root, err := parse(fragment)
	if err != nil {
		return "", err
	}
	for _, n := range find(root, func(*html.Node) bool { return true }) {
		p.simplify(n)
	}
	c := converter.NewConverter(converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(),
		table.NewTablePlugin(table.WithHeaderPromotion(true), table.WithNewlineBehavior(table.NewlineBehaviorPreserve))))
	c.Register.RendererFor("details", converter.TagTypeBlock, renderFold, converter.PriorityStandard)
	markdown, err := c.ConvertNode(root)
	return string(markdown), err
}

// plainAlt keeps the values that describe a picture from ending it, or from becoming markup.
var plainAlt = strings.NewReplacer("&", "&amp;", "<", "&lt;", "`", "&#96;", `\`, "&#92;")

// simplify says in tags what an element says in its style, and drops what needs a script.
func (p post) simplify(n *html.Node) {
	style := strings.ReplaceAll(dom.GetAttributeOr(n, "style", ""), " ", "")
	_, hidden := dom.GetAttribute(n, "hidden")
	switch {
	case hidden || strings.Contains(style, "display:none") || n.Data == "button" || n.Data == "select":
		dom.RemoveNode(n)
	case n.Data == "img":
		setAttribute(n, "alt", plainAlt.Replace(dom.GetAttributeOr(n, "alt", "")))
		if address := p.storeImage(dom.GetAttributeOr(n, "src", ""), nil); address != "" {
			setAttribute(n, "src", address)
		}
	case n.Data == "svg" && n.Parent.Namespace != "svg":
		var svg bytes.Buffer
		setAttribute(n, "xmlns", "http://www.w3.org/2000/svg")
		_ = html.Render(&svg, n) // a buffer takes all
		dom.ReplaceNode(n, element("img", "", "alt", "figure", "src", p.store(Image{"figure", "image/svg+xml", svg.Bytes()})))
	case dom.HasClass(n, "slicelab-source"):
		dom.ReplaceNode(n, element("pre", lines(n), "class", "language-text"))
	case n.Data == "th" && strings.Contains(style, "text-align:right"):
		setAttribute(n, "align", "right")
	case n.Data == "td" && strings.Contains(style, "monospace"):
		// Even in code, a bar would end the cell.
		cell := element("td", "")
		cell.AppendChild(element("code", strings.ReplaceAll(dom.CollectText(n), "|", `\|`)))
		dom.ReplaceNode(n, cell)
	case n.Data == "tr" && strings.Contains(style, "font-weight:bold"):
		for _, cell := range dom.AllChildElements(n) {
			wrapChildren(cell, "strong")
		}
	case n.Data == "div" && strings.Contains(style, "font-weight:bold"):
		wrapChildren(n, "strong")
	case n.Data == "div" && strings.Contains(style, "border-left:"):
		wrapChildren(n, "blockquote")
	}
}

func lines(source *html.Node) string {
	var all []string
	for _, line := range dom.AllChildElements(source) {
		all = append(all, strings.TrimRight(dom.CollectText(line), " "))
	}
	return strings.Join(all, "\n")
}

func wrapChildren(n *html.Node, tag string) {
	wrapper := element(tag, "")
	for _, child := range dom.AllChildNodes(n) {
		n.RemoveChild(child)
		wrapper.AppendChild(child)
	}
	n.AppendChild(wrapper)
}

// renderFold keeps a fold, which may hold a question's answer.
func renderFold(ctx converter.Context, w converter.Writer, fold *html.Node) converter.RenderStatus {
	start, title := "<details>", ""
	if _, open := dom.GetAttribute(fold, "open"); open {
		start = "<details open>"
	}
	if summary := dom.FirstChildElement(fold); dom.NodeName(summary) == "summary" {
		title = words(summary)
		dom.RemoveNode(summary)
	}
	fmt.Fprintf(w, "\n\n%s<summary>%s</summary>\n\n", start, html.EscapeString(title))
	ctx.RenderChildNodes(ctx, w, fold)
	fmt.Fprint(w, "\n\n</details>\n\n")
	return converter.RenderSuccess
}
