package markdown

import (
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/doc"
)

func TestUsersTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"a_test.go:12: lib@v1.0.0":    "a_test.go:12: lib@v1.0.0",
		"<img src=x> &amp;":           "&lt;img src=x&gt; &amp;amp;",
		"*p, __x__, `a` [b](c) $1$ |": "\\*p, \\_\\_x\\_\\_, \\`a\\` \\[b\\](c) \\$1\\$ \\|",
		"https://a.b www.c.d :smile:": `https\://a.b www\.c.d \:smile:`,
		"- a\n# b":                    `\- a\\n# b`,
		"12. @all see #1":             `12\. @<!---->all see #<!---->1`,
	} {
		if got := escape(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestAComment(t *testing.T) {
	d := doc.Doc{Title: "T", Label: "L", Blocks: []doc.Block{{Alert: "a"}, {Code: "+```\n", IsDiff: true}}}
	d.Table("name", "n").AddRow("a|b", "1")
	if got, want := Comment(
		d,
	), "## T\n\nL\n\n> a\n\n````diff\n+```\n````\n\n| name | n |\n| --- | ---: |\n| a\\|b | 1 |\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for range 100 {
		d.Add(doc.Block{Code: strings.Repeat("x", 1000)})
	}
	if got := Comment(d); len(got) > 65_536 || !strings.Contains(got, "```\n\nThe rest is too long") {
		t.Errorf("a long comment has %d bytes, and ends in %q", len(got), got[len(got)-100:])
	}
}
