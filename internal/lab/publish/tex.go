package publish

import (
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"github.com/slicelab/slicelab/internal/render/pinned"
)

//go:embed tex.js
var texScript string

// Typesetter returns the one script that typesets a page's TeX, or nil if set-up has not left Temml in dir.
func Typesetter(dir string) []byte {
	library, style, font := pinned.Temml.Read(dir), pinned.TemmlStyle.Read(dir), pinned.TemmlFont.Read(dir)
	if library == nil || style == nil || font == nil {
		return nil
	}
	css := strings.ReplaceAll(string(style), "url('"+pinned.TemmlFont.Name(), "url('data:font/woff2;base64,"+base64.StdEncoding.EncodeToString(font))
	quoted, _ := json.Marshal(css) // a string cannot fail
	return fmt.Appendf(nil, "%s;\n%s\ntypeset(%s)", library, texScript, quoted)
}

// opensAnother matches around a closing dollar sign that really starts a price or a variable, as in "$5 or $6".
var opensAnother = regexp.MustCompile(`\$\n\d|\s\$\n[\pL_{]`)

// markTeX leaves the class slicelab-tex on each formula, and reports whether there is one.
func markTeX(root *html.Node) (found bool) {
	for _, output := range find(root, withClass("jp-RenderedLatex")) {
		setAttribute(output, "class", dom.GetAttributeOr(output, "class", "")+" slicelab-tex")
	}
	for _, formula := range find(root, withClass("slicelab-tex")) {
		tex, next := dom.CollectText(formula), formula.NextSibling
		if next != nil && next.Type == html.TextNode && !strings.HasPrefix(tex, "$$") && opensAnother.MatchString(fmt.Sprintf("%s\n%.1s", tex[max(len(tex)-2, 0):], next.Data)) {
			dom.UnwrapNode(formula)
		} else {
			found = true
		}
	}
	return found
}
