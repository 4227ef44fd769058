package publish

import (
	"cmp"
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/slicelab/slicelab/internal/lab/notebook"
)

const (
	escaped       = `\\[!<]|` // a pattern that starts with this passes over \! and \<
	imageFileName = `\.(?:png|jpe?g|gif|svg|webp|avif|bmp)`
)

var (
	// comment matches <!-- this -->, also without its end, and the line [//]: # (this).
	comment = regexp.MustCompile(escaped + `((?s:<!--.*?-->)|(?ms:^ *<!--(?:.*?-->|.*))|` +
		`(?m:^ {0,3}\[[^\]\n]+\]:[ \t]*(?:#|<>)\s+(?:\([^()]*\)|"[^"]*"|'[^']*'|\(.*)))`)

	// imageReference matches the address in ![text](address), [label]: address and <img src=address>.
	imageReference = regexp.MustCompile(escaped +
		`!\[(?:[^\[\]\\]|\\.|\[[^\]]*\])*\]\(\s*(<[^>\n]+>|(?:\\[()]|[^()\n]|\([^()\n]*\))+?)` +
		`(?:\s+"[^"]*"|\s+'[^']*')?\s*\)|` +
		`(?im:^ {0,3}\[[^\]\n]+\]:[ \t]*(<[^>\n]+` + imageFileName + `>|[^\n"<]+` + imageFileName + `\b))|` +
		`(?i:<img\b[^>]*?\ssrc\s*=\s*(?:"([^"]+)"|'([^']+)'|([^\s"'>]+)))`)

	escapedPunctuation = regexp.MustCompile(`\\([()\[\] _*])`)
)

func withoutComments(markdown notebook.Text) notebook.Text {
	return replaceOutsideCode(markdown, comment, func(string) string { return "" })
}

// replaceImages gives each image in Markdown the address that replace returns,
// unless that is empty. Unlike Markdown itself, it allows spaces in an address.
func replaceImages(markdown notebook.Text, replace func(address string) string) notebook.Text {
	return replaceOutsideCode(markdown, imageReference, func(typed string) string {
		address := html.UnescapeString(strings.Trim(typed, "<>"))
		return cmp.Or(replace(escapedPunctuation.ReplaceAllString(address, "$1")), typed)
	})
}

// replaceOutsideCode replaces what the groups of a pattern match.
func replaceOutsideCode(markdown notebook.Text, pattern *regexp.Regexp, replace func(string) string) notebook.Text {
	var out notebook.Text
	done := 0
	for _, match := range pattern.FindAllSubmatchIndex(blankCode([]byte(markdown)), -1) {
		for group := 2; group < len(match); group += 2 {
			if from, to := match[group], match[group+1]; from >= 0 {
				out += markdown[done:from] + notebook.Text(replace(string(markdown[from:to])))
				done = to
			}
		}
	}
	return out + markdown[done:]
}

// blankCode sets the bytes within code spans and code blocks to zero, so that no pattern matches there.
func blankCode(markdown []byte) []byte {
	tree := goldmark.DefaultParser().Parse(text.NewReader(markdown))
	_ = ast.Walk(tree, func(n ast.Node, _ bool) (ast.WalkStatus, error) {
		var code []text.Segment
		if span, ok := n.(*ast.Text); ok && n.Parent().Kind() == ast.KindCodeSpan {
			code = append(code, span.Segment)
		} else if n.Kind() == ast.KindFencedCodeBlock || n.Kind() == ast.KindCodeBlock {
			code = n.Lines().Sliced(0, n.Lines().Len())
		}
		for _, segment := range code {
			clear(markdown[segment.Start:segment.Stop])
		}
		return ast.WalkContinue, nil
	})
	return markdown
}
