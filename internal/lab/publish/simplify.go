package publish

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
)

// fromHTML returns Markdown for what a reader without scripts sees. The HTML itself
// would not do, because hosts of Markdown drop styles and data: addresses.
// If it cannot be converted, the result is empty and the output's plain text is used.
func (p post) fromHTML(fragment string) string {
	root, err := parse(fragment)
	if err != nil {
		return ""
	}
	root.Find(`[hidden], [style#=(display: *none)], button, select`).Remove()
	p.storePictures(root)
	stylesToTags(root)
	c := converter.NewConverter(converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(),
		table.NewTablePlugin(table.WithHeaderPromotion(true),
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve))))
	c.Register.RendererFor("details", converter.TagTypeBlock, renderFold, converter.PriorityStandard)
	markdown, _ := c.ConvertNode(root.Get(0))
	return string(markdown)
}

// plainAlt keeps the values that describe a picture from ending it, or from becoming markup.
var plainAlt = strings.NewReplacer("&", "&amp;", "<", "&lt;", "`", "&#96;", `\`, "&#92;")

func (p post) storePictures(root nodes) {
	for _, img := range root.Find("img").EachIter() {
		address := img.AttrOr("src", "")
		img.SetAttr("src", cmp.Or(p.storeImage(address), address))
		img.SetAttr("alt", plainAlt.Replace(img.AttrOr("alt", "")))
	}
	for _, svg := range root.Find("svg").Not("svg svg").EachIter() {
		text, _ := goquery.OuterHtml(svg.SetAttr("xmlns", "http://www.w3.org/2000/svg")) // it is written to memory
		replaceWith(svg, `<img alt="figure">`).SetAttr("src", p.store(Image{"image/svg+xml", []byte(text)}))
	}
}

// stylesToTags says in tags, which the converter reads, what elements say in their styles.
func stylesToTags(root nodes) {
	for _, source := range root.Find(".slicelab-source").EachIter() {
		lines := source.Children().Map(func(_ int, line nodes) string { return strings.TrimRight(line.Text(), " ") })
		replaceWith(source, `<pre class="language-text">`).SetText(strings.Join(lines, "\n"))
	}
	root.Find(`th[style#=(text-align: *right)]`).SetAttr("align", "right")
	root.Find(`tr[style#=(font-weight: *bold)] > *, div[style#=(font-weight: *bold)]`).WrapInnerHtml("<strong>")
	root.Find(`div[style*="border-left:"]`).WrapInnerHtml("<blockquote>")
	for _, cell := range root.Find(`td[style*=monospace]`).EachIter() {
		// Even in code, a bar would end the cell.
		cell.SetText(strings.ReplaceAll(cell.Text(), "|", `\|`)).WrapInnerHtml("<code>")
	}
}

// renderFold keeps a fold, which may hold a question's answer.
func renderFold(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	fold, start := goquery.NewDocumentFromNode(n), "<details>"
	if fold.Is("[open]") {
		start = "<details open>"
	}
	title := words(fold.ChildrenFiltered("summary").Remove())
	fmt.Fprintf(w, "\n\n%s<summary>%s</summary>\n\n", start, html.EscapeString(title))
	ctx.RenderChildNodes(ctx, w, n)
	fmt.Fprint(w, "\n\n</details>\n\n")
	return converter.RenderSuccess
}
