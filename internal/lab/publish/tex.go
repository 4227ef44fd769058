package publish

import (
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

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
	inlineFont := "url('data:font/woff2;base64," + base64.StdEncoding.EncodeToString(font)
	css := strings.ReplaceAll(string(style), "url('"+pinned.TemmlFont.Name(), inlineFont)
	quoted, _ := json.Marshal(css) // a string cannot fail
	return fmt.Appendf(nil, "%s;\n%s\ntypeset(%s)", library, texScript, quoted)
}

// isPrice matches a formula and, after a NUL, the text that follows, where the closing
// dollar sign really starts a price or a variable: "$5 or $6", or "$GOOS and $GOARCH".
var isPrice = regexp.MustCompile(`^\$[^$][^\x00]*(?:\$\x00\d|\s\$\x00[\pL_{])`)

// markTeX leaves the class slicelab-tex on each formula, and reports whether there is one.
func markTeX(root nodes) bool {
	root.Find(".jp-RenderedLatex").AddClass("slicelab-tex")
	for _, formula := range root.Find(".slicelab-tex").EachIter() {
		next := formula.Get(0).NextSibling
		if next != nil && next.Type == html.TextNode && isPrice.MatchString(formula.Text()+"\x00"+next.Data) {
			formula.Contents().Unwrap()
		}
	}
	return root.Find(".slicelab-tex").Length() > 0
}
