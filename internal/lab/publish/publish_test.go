package publish

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/serve/export/page"
	"github.com/slicelab/slicelab/internal/testenv"
)

const (
	svg = `<svg xmlns="http://www.w3.org/2000/svg"/>`
	png = "\x89PNG\r\n\x1a\n"
)

type object = map[string]any

// join stands in for nbconvert, which e2e runs: it takes each cell's text as it is.
func join(_ context.Context, format string, data []byte) ([]byte, error) {
	var joined notebook.Text
	for _, cell := range testenv.Must(notebook.Parse(data)).Cells {
		joined += cell.Source
		for _, output := range cell.Outputs {
			joined += output.Data.Markdown
		}
	}
	if format != "markdown" {
		joined = `<div class="jp-MarkdownCell">` + joined + "</div>"
	}
	return []byte(joined), nil
}

// lines is a log, with one entry for each write.
type lines []string

func (l *lines) Write(text []byte) (int, error) {
	*l = append(*l, strings.TrimSpace(strings.TrimPrefix(string(text), "warning:")))
	return len(text), nil
}

func prose(source string, tags ...string) object {
	return object{"cell_type": "markdown", "source": source, "metadata": object{"tags": tags}}
}

func code(source, html string, tags ...string) object {
	return object{"cell_type": "code", "source": []string{source}, "metadata": object{"tags": tags},
		"outputs": []object{{"output_type": "display_data", "data": object{"text/html": html}}}}
}

// open returns a notebook in the current folder, and where its warnings go.
func open(metadata object, cells ...object) (*Notebook, *lines) {
	warnings := new(lines)
	data := testenv.Must(
		json.Marshal(object{"nbformat": 4, "metadata": metadata, "cells": append([]object{}, cells...)}),
	)
	return testenv.Must(Open(data, "nb.ipynb", Options{Convert: join, Log: warnings})), warnings
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestTagsLeaveNothingInTheDownload(t *testing.T) {
	nb, _ := open(nil, code("secret", "secret", "remove-cell"), code("secret", "secret", " Remove_Cell"),
		code("secret", "secret", "remove-input", "remove-outputs"), prose("secret", "remove-cell"),
		prose("secret", "remove-input"), code("secret", "shown 1", "remove-input"),
		code("shown 2", "secret", "remove-output"), code("shown 3", "shown 4", "hide-input", "remove"))
	download := string(testenv.Must(nb.Download()))
	same(
		t,
		[]int{
			strings.Count(download, "secret"),
			strings.Count(download, "shown"),
			strings.Count(download, "cell_type"),
		},
		[]int{0, 4, 3},
	)
	same(t, nb.LacksCode, true)
	same(t, strings.Contains(download, `"source": ""`), false)

	nb, _ = open(nil, prose("secret", "remove-cell"))
	same(t, nb.LacksCode, false)
	same(t, strings.Contains(string(testenv.Must(nb.Download())), `"cells": []`), true)
}

func TestLang(t *testing.T) {
	for want, metadata := range map[string]object{"de": {"lang": " DE "}, "zh-CN": {"language": "zh_cn"}, "": {"language": "go"}} {
		nb, warnings := open(metadata)
		same(t, nb.lang(), want)
		same(t, len(*warnings), 0)
		nb.Lang = "fr"
		same(t, nb.lang(), "fr")
	}
	nb, warnings := open(object{"lang": `"><b>`})
	same(t, nb.lang(), "")
	same(t, len(*warnings), 1)
}

func TestImagesInMarkdownAreFound(t *testing.T) {
	for markdown, want := range map[string]string{
		`![a](my pic.png) ![b](<my pic.png> "t")`:      `![a]({my pic.png}) ![b]({my pic.png} "t")`,
		`[![a [b]](shot (1).png 'x')](page.html)`:      `[![a [b]]({shot (1).png} 'x')](page.html)`,
		`![](a\(1.png) ![](a&amp;b.png)`:               `![]({a(1.png}) ![]({a&b.png})`,
		"![a][r]\n\n[r]: my pic.PNG \"t\"\n[s]: x.csv": "![a][r]\n\n[r]: {my pic.PNG} \"t\"\n[s]: x.csv",
		`<IMG width=3 SRC="a b.png"> <img src=c.png>`:  `<IMG width=3 SRC="{a b.png}"> <img src={c.png}>`,
		"`![](a.png)`\n```\n![](b.png)\n```\n![](c)":   "`![](a.png)`\n```\n![](b.png)\n```\n![]({c})",
		`\![](a.png)`: `\![](a.png)`,
	} {
		same(t,
			string(replaceImages(notebook.Text(markdown), func(address string) string { return "{" + address + "}" })),
			want)
	}
}

func TestNoImageIsDroppedSilently(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, data := range map[string]string{"my pic.png": png, "100%.svg": "<?xml version='1.0'?>\n" + svg, "a#1.png": png, "key.png": "a password"} {
		testenv.WriteFile(t, name, data)
	}
	cell := prose(
		`<img src="my%20pic.png?v=2"><img src="100%.svg"><img src="a#1.png"><img src="attachment:a%20b.png">` +
			`<img src="gone.png"><img src="attachment:gone.png"><img src="key.png"><img src="https://example.com/a.png"><iframe src="g.html"></iframe>`,
	)
	cell["attachments"] = object{"a b.png": object{"image/png": "iVBORw0KGgo="}}
	nb, warnings := open(nil, cell)
	same(t, string(testenv.Must(nb.Article(t.Context(), "html", Image.File)).HTML()), `<div class="jp-MarkdownCell">`+
		`<img src="figure.png"/><img src="figure.svg"/><img src="figure.png"/><img src="data:image/png;base64,iVBORw0KGgo="/>`+
		`<span class="absent">Missing image: gone.png</span><span class="absent">Missing image: attachment:gone.png</span>`+
		`<span class="absent">Missing image: key.png</span>`+
		`<a class="absent" href="https://example.com/a.png">Image on the web: https://example.com/a.png</a><a class="absent" href="g.html">g.html</a></div>`)
	same(t, len(*warnings), 5)
	same(t, (*warnings)[0], `nb.ipynb: the image "gone.png" was not found`)
}

func TestOutline(t *testing.T) {
	nb, _ := open(
		object{"title": "Unused"},
		prose(`<h2 id="a">What is <code>cap</code>?<a class="anchor-link">¶</a></h2>`+
			"<p>First\nwords.</p><p>More.</p><h2 id=\"b\">Next</h2><h3 id=\"c\">Detail</h3>"),
	)
	a := testenv.Must(nb.Article(t.Context(), "html", Image.File))
	same(t, []any{a.Title, a.Description, a.Headed, a.Sections},
		[]any{"What is cap?", "First words.", true, []Section{{"Next", "b"}}})

	nb, _ = open(nil, prose("<h1>Secret</h1>", "remove-cell"))
	same(t, testenv.Must(nb.Article(t.Context(), "html", Image.File)).Title, "nb")
}

func TestOutputAsMarkdown(t *testing.T) {
	p := post{store: Image.File}
	got := p.fromHTML(
		`<div style="font-weight:bold">[]*int &lt;b&gt; *x*</div><script>run()</script><button>Next</button>` +
			`<div style="border-left:4px solid red">Beware</div><img alt="\] &lt;b>" src="` + Image{Type: "image/svg+xml", Data: []byte(svg)}.DataURL() + `">` +
			`<table><thead><tr><th style="text-align:right">cap</th></tr></thead><tr style="font-weight:bold"><td>a|b</td></tr><tr><td style="font-family:monospace">a || &lt;-b</td></tr></table>` +
			`<div class="slicelab-source"><div>  1  a </div><div>  2  b </div></div>` +
			`<details><summary>The &lt;answer&gt;</summary><div>8</div></details><svg><rect/></svg>`,
	)
	testenv.Golden(t, "output.md", []byte(got))
}

func TestPicturesOfMarkdownReplaceNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.WriteFile(t, "my post_files/figure.svg", "mine")
	var written string
	write := func(picture string) []string {
		nb, _ := open(nil, code("", `<img src="`+Image{Type: "image/svg+xml", Data: []byte(picture)}.DataURL()+`">`))
		if err := nb.WriteMarkdown(t.Context(), "my post.md",
			func(data []byte) error { written = string(data); return nil }); err != nil {
			t.Fatal(err)
		}
		return testenv.Must(filepath.Glob("my post_files/*.svg"))
	}
	write(svg + " ")
	name := "figure-" + checksum([]byte(svg))[:12] + ".svg"
	same(t, write(svg), []string{"my post_files/" + name, "my post_files/figure.svg"})
	same(t, written, "![](my%20post_files/"+name+")\n")
	same(t, string(testenv.Must(os.ReadFile("my post_files/figure.svg"))), "mine")
}

func TestImagesThatAreNotPlainlyTheAuthorsToPublish(t *testing.T) {
	dir := testenv.Must(filepath.EvalSymlinks(t.TempDir()))
	for _, name := range []string{".clone/nb/.private/a.png", ".clone/nb/img/a.png", ".clone/shared/a.png"} {
		testenv.WriteFile(t, filepath.Join(dir, name), png)
	}
	t.Chdir(filepath.Join(dir, ".clone/nb"))
	for link, target := range map[string]string{"open": ".private", "b.png": ".private/a.png", "out": "../shared", "c.png": "img/a.png"} {
		same(t, os.Symlink(target, link), nil)
	}
	for _, contained := range []bool{false, true} {
		for address, cause := range map[string]string{"img/a.png": "", "./c.png": "", "../nb/img/a.png": "", dir + "/.clone/nb/c.png": "",
			".private/a.png": "hidden", "open/a.png": "hidden", "b.png": "hidden", "out/a.png": "outside", "../shared/a.png": "outside"} {
			nb, warnings := open(nil, prose(`<img src="`+address+`">`))
			nb.Contained = contained
			shown := strings.Contains(string(testenv.Must(nb.Article(t.Context(), "html", Image.File)).HTML()), "<img")
			told := strings.Join(*warnings, "")
			if shown != (cause == "" || cause == "outside" && !contained) || !strings.Contains(told, cause) ||
				cause == "" && told != "" {
				t.Errorf("%s, contained %t: shown %t, told %q", address, contained, shown, told)
			}
		}
	}
}

func TestANotebookWithoutSlideTypesIsSplitAtItsHeadings(t *testing.T) {
	const prose, picture = `<div class="jp-MarkdownCell">`, `<div><div class="slicelab"></div></div>`
	root := testenv.Must(
		parse(`<section><section>` + prose + `<h1>1</h1><p>a</p><h2>2</h2>b<details><h2>c</h2></details></div>` +
			picture + prose + `<p>d</p></div>` + picture + prose + `<p>e</p><p>f</p></div>` + picture + prose + `<p>g:</p></div>` + picture + prose + `<h3>3</h3></div></section></section>`),
	)
	splitAtHeadings(root)
	var stacks [][]string
	for _, stack := range root.Children().EachIter() {
		stacks = append(stacks, stack.Children().Map(func(_ int, slide nodes) string { return words(slide) }))
	}
	same(t, stacks, [][]string{{"1a"}, {"2bcd", "e", "f", "g:"}, {"3"}})
}

func TestOnlyAPageWithTeXLoadsTheTypesetter(t *testing.T) {
	const mark = `<span class="slicelab-tex">`
	for html, want := range map[string]bool{"$": false, mark + "$5 or $</span>6": false, mark + "$GOOS and $</span>GOARCH": false,
		mark + "$n$</span>th": true, mark + "$ x $</span>.": true, mark + "$$x$$</span>1": true} {
		nb, _ := open(nil, prose(html))
		if got := strings.Contains(string(testenv.Must(nb.Page(t.Context(), page.Scripts{TeX: []byte("temml")}))),
			"temml"); got != want {
			t.Errorf("%s: loaded %t", html, got)
		}
	}
}

func TestOnlyWhatIsShownIsPublished(t *testing.T) {
	picture := object{"image/png": "iVBORw0KGgo=", "application/pdf": "SECRET"}
	text := prose("a<!-- SECRET\n\n![](attachment:old.png) `SECRET` -->b `<!-- c -->`\n\n```html\n<!-- d -->\n```\n"+
		"[//]: # (SECRET (a) SECRET)\n[comment]: <> \"SECRET\"\n[top]: #e\n![](attachment:my%20pic.png)\n"+
		"<!-- SECRET", "SECRET", "Hide_Input")
	text["attachments"] = object{"my pic.png": picture, "old.png": object{"image/png": "SECRET"}}
	text["metadata"].(object)["editor"] = object{"comment": "SECRET"}
	failed := code("f() // <!-- g -->", "")
	failed["outputs"] = []object{
		{"output_type": "stream", "name": "stderr", "text": "\t/home/SECRET/tmp/gonb_0123abcd/main.go:7"},
		{
			"output_type": "display_data",
			"data":        object{"text/plain": "h", "application/json": []string{"SECRET"}},
			"metadata":    object{"by": "SECRET"},
		},
	}
	raw := object{"cell_type": "raw", "source": "SECRET", "metadata": object{"raw_mimetype": "text/latex"}}
	nb, _ := open(object{"authors": []string{"SECRET"}, "widgets": object{"state": "SECRET"}, "title": 7, "lang": "de",
		"slicelab": object{"part": "One", "note": "SECRET"}}, text, failed, raw)
	download := testenv.Must(nb.Download())
	if all := string(download) + string(
		testenv.Must(nb.Page(t.Context(), page.Scripts{})),
	); strings.Contains(all, "SECRET") ||
		strings.Contains(all, "gonb_") {
		t.Errorf("something hidden is in:\n%s", all)
	}
	got := testenv.Must(notebook.Parse(download))
	same(
		t,
		got.Cells[0].Source,
		"ab `<!-- c -->`\n\n```html\n<!-- d -->\n```\n\n\n[top]: #e\n![](attachment:my%20pic.png)\n",
	)
	same(t, got.Cells[0].Attachments, map[string]notebook.Bundle{"my pic.png": {PNG: "iVBORw0KGgo="}})
	same(t, got.Cells[0].Metadata.Tags, []string{"hide-input"})
	same(
		t,
		[]notebook.Text{got.Cells[1].Source, got.Cells[1].Outputs[0].Text},
		[]notebook.Text{"f() // <!-- g -->", "\tgonb/main.go:7"},
	)
	same(t, []notebook.Label{got.Metadata.Lang, got.Metadata.Slicelab.Part}, []notebook.Label{"de", "One"})
}

func TestCommentsAreToldFromCode(t *testing.T) {
	for _, markdown := range []notebook.Text{
		"- ```\n  <!-- kept -->\n  ```\n<!-- gone -->\n```\nx\n```",
		"```a```\n<!-- gone -->\n\n```\n<!-- kept -->\n```",
		"`a\nb` <!-- gone --> `<!-- kept -->`",
		"\ttab\n\t<!-- kept -->\n\n\\<!-- kept -->\n\n> <!-- gone -->",
		"<details>\n<!-- gone -->\n</details>",
	} {
		same(t, string(withoutComments(markdown)), strings.ReplaceAll(string(markdown), "<!-- gone -->", ""))
	}
	same(t, withoutComments("a\n\n <!--\n```\n\n-->b"), "a\n\nb")
}
