package publish

import (
	"html"
	"regexp"
	"strings"

	"github.com/slicelab/slicelab/internal/lab/notebook"
)

const (
	// literal matches code and escapes in Markdown. A pattern that starts with it passes over them.
	literal = "(?ms:^[ >]*````.*?^[ >]*````|^[ >]*```.*?^[ >]*```|^[ >]*~~~.*?^[ >]*~~~)|``.+?``|`[^`\n]+`|\\\\[!<`]"

	imageFileName = `\.(?:png|jpe?g|gif|svg|webp|avif|bmp)`
)

var (
	// comment matches <!-- this -->, also without its end, and the line [//]: # (this).
	comment = regexp.MustCompile(`(` + literal + `)|(?s:<!--.*?-->)|(?ms:^ *<!--.*)|` +
		`(?m:^ {0,3}\[[^\]\n]+\]:[ \t]*(?:#|<>)\s+(?:\([^()]*\)|"[^"]*"|'[^']*'|\(.*))`)

	// imageReference has an image's address in the one group that matches:
	// ![text](address), [label]: address or <img src=address>.
	imageReference = regexp.MustCompile(strings.Join([]string{
		literal,
		`!\[(?:[^\[\]\\]|\\.|\[[^\]]*\])*\]\(\s*(<[^>\n]+>|(?:\\[()]|[^()\n]|\([^()\n]*\))+?)(?:\s+"[^"]*"|\s+'[^']*')?\s*\)`,
		`(?im:^ {0,3}\[[^\]\n]+\]:[ \t]*(<[^>\n]+` + imageFileName + `>|[^\n"<]+` + imageFileName + `\b))`,
		`(?i:<img\b[^>]*?\ssrc\s*=\s*(?:"([^"]+)"|'([^']+)'|([^\s"'>]+)))`,
	}, "|"))

	escapedPunctuation = regexp.MustCompile(`\\([()\[\] _*])`)
)

func withoutComments(markdown notebook.Text) notebook.Text {
	return notebook.Text(comment.ReplaceAllString(string(markdown), "$1"))
}

// replaceImages gives each image in Markdown the address that replace returns,
// unless that is empty. Unlike Markdown itself, it allows spaces in an address.
func replaceImages(markdown notebook.Text, replace func(address string) string) (out notebook.Text) {
	done := 0
	for _, match := range imageReference.FindAllStringSubmatchIndex(string(markdown), -1) {
		for group := 2; group < len(match); group += 2 {
			from, to := match[group], match[group+1]
			if from < 0 {
				continue
			}
			address := html.UnescapeString(strings.Trim(string(markdown[from:to]), "<>"))
			if address = replace(escapedPunctuation.ReplaceAllString(address, "$1")); address != "" {
				out += markdown[done:from] + notebook.Text(address)
				done = to
			}
		}
	}
	return out + markdown[done:]
}
