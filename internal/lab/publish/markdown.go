package publish

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
)

// WriteMarkdown hands write the Markdown for a file at path, and puts its pictures in a folder beside that.
func (nb *Notebook) WriteMarkdown(ctx context.Context, path string, write func([]byte) error) error {
	name, pictures := Stem(path)+"_files", Files{}
	p := post{nb, func(image Image) string { return Address(name + "/" + pictures.Share("", image.File(), image.Data)) }}
	markdown, err := nb.convert(ctx, nb.options.Markdown, p.prepare)
	if err != nil {
		return err
	}
	folder := Folder(filepath.Join(filepath.Dir(path), name))
	if err := folder.Add(pictures); err != nil {
		return err
	}
	if err := write(append(bytes.Trim(markdown, "\n"), '\n')); err != nil {
		return err
	}
	return folder.Prune(pictures)
}

// post is a notebook on its way to Markdown.
type post struct {
	*Notebook
	store func(Image) string
}

// prepare gives a cell's pictures their addresses, and its outputs a form in Markdown.
func (p post) prepare(cell object) error {
	if cell["cell_type"] == "markdown" {
		cell["source"] = p.storeImages(text(cell["source"]), cell)
		delete(cell, "attachments")
	}
	for _, output := range objects(cell["outputs"]) {
		markdown, err := p.output(field(output, "data"))
		if err != nil {
			return err
		}
		if markdown != "" {
			output["data"] = object{"text/markdown": markdown}
		}
	}
	return nil
}

func (p post) output(data object) (string, error) {
	if fragment := text(data["text/html"]); fragment != "" {
		return p.fromHTML(fragment)
	}
	if image, err := bundledImage(data, "figure"); err == nil {
		return fmt.Sprintf("![figure](%s)", p.store(image)), nil
	}
	return p.storeImages(text(data["text/markdown"]), nil), nil
}

func (p post) storeImages(markdown string, cell object) string {
	return replaceImages(markdown, func(address string) string { return p.storeImage(address, cell) })
}

// storeImage returns the image's new address, or nothing where the old one stays.
func (p post) storeImage(address string, cell object) string {
	image, err := p.image(address, cell)
	if err == nil {
		return p.store(image)
	}
	if !errors.Is(err, errOnTheWeb) {
		p.lostImage(address, err)
	}
	return ""
}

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

// simplify says in tags what an element says in its style, and drops what needs a script.
func (p post) simplify(n *html.Node) {
	style := strings.ReplaceAll(dom.GetAttributeOr(n, "style", ""), " ", "")
	_, hidden := dom.GetAttribute(n, "hidden")
	switch {
	case hidden || strings.Contains(style, "display:none") || n.Data == "button" || n.Data == "select":
		dom.RemoveNode(n)
	case n.Data == "img":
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
		wrapChildren(n, "code")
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
