package publish

import (
	"html"
	"regexp"
	"strings"
)

// imageReference finds the address of an image in Markdown, in its one group
// that matches. It matches code too, with no group, so as to pass over it.
var imageReference = regexp.MustCompile(strings.Join([]string{
	"(?ms:^[ >]*````.*?^[ >]*````|^[ >]*```.*?^[ >]*```|^[ >]*~~~.*?^[ >]*~~~)", "``.+?``|`[^`\n]+`", `(?s:<!--.*?-->)`, `\\[!<]`,
	`!\[(?:[^\[\]\\]|\\.|\[[^\]]*\])*\]\(\s*(<[^>\n]+>|(?:\\[()]|[^()\n]|\([^()\n]*\))+?)(?:\s+"[^"]*"|\s+'[^']*')?\s*\)`,
	`(?im:^ {0,3}\[[^\]\n]+\]:[ \t]*(<[^>\n]+\.` + imageExtension + `>|[^\n"<]+\.` + imageExtension + `\b))`,
	`(?i:<img\b[^>]*?\ssrc\s*=\s*(?:"([^"]+)"|'([^']+)'|([^\s"'>]+)))`,
}, "|"))

const imageExtension = `(?:png|jpe?g|gif|svg|webp|avif|bmp)`

var escapedPunctuation = regexp.MustCompile(`\\([()\[\] _*])`)

// replaceImages gives each image in Markdown the address that replace returns,
// unless that is empty. Unlike Markdown itself, it allows spaces in an address.
func replaceImages(markdown string, replace func(address string) string) string {
	var out strings.Builder
	done := 0
	for _, match := range imageReference.FindAllStringSubmatchIndex(markdown, -1) {
		for group := 2; group < len(match); group += 2 {
			from, to := match[group], match[group+1]
			if from < 0 {
				continue
			}
			address := escapedPunctuation.ReplaceAllString(html.UnescapeString(strings.Trim(markdown[from:to], "<>")), "$1")
			if address = replace(address); address != "" {
				out.WriteString(markdown[done:from] + address)
				done = to
			}
		}
	}
	return out.String() + markdown[done:]
}
