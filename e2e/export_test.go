//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/slicelab/slicelab/internal/testenv"
)

func proseCell(source string, tags ...string) map[string]any {
	return map[string]any{
		"cell_type": "markdown",
		"source":    source,
		"metadata":  map[string]any{"tags": append([]string{}, tags...)},
	}
}

func codeCell(source string, tags ...string) map[string]any {
	cell := proseCell(source, tags...)
	cell["cell_type"], cell["outputs"], cell["execution_count"] = "code", []any{}, nil
	return cell
}

// writeCells writes a notebook in German.
func writeCells(t testing.TB, path string, cells ...any) string {
	testenv.WriteFile(t, path, string(testenv.Must(json.Marshal(map[string]any{
		"nbformat":       4,
		"nbformat_minor": 4,
		"cells":          append([]any{}, cells...),
		"metadata":       map[string]string{"lang": "de"},
	}))))
	return path
}

const taggedTitle = "Größe <und> cap"

// writeTaggedNotebook writes a notebook with every tag, a long line, and images that are hard to find.
func writeTaggedNotebook(t testing.TB, path string) string {
	testenv.WriteFile(
		t,
		filepath.Join(filepath.Dir(path), "files", "my pic.svg"),
		`<svg xmlns="http://www.w3.org/2000/svg" width="900" height="20"/>`,
	)
	return writeCells(
		t,
		path,
		proseCell("# SECRET", "remove-cell"),
		proseCell(
			"Größe &lt;und&gt; `cap`\n===\n\n"+
				"![mine](files/my%20pic.svg) ![mine](files/my pic.svg) ![lost](gone.png)\n\n## Part two\n\n"+
				"<details><summary>Answer</summary>\n\nInside.\n\n</details>\n\n"+
				"$a_1 * b_1 < \\frac{c}{2}$ for $5 or $6, \\$x\\$ and `$y$`",
		),
		onSlide("notes", proseCell("SECRET")),
		codeCell(importHelpers+" // SECRET", "remove_cell"),
		codeCell(
			"%%\nfmt.Println(`kept output`) // SECRET\nkernelext.Growth[int](2000, kernelext.SaveAs(`g.html`))",
			"remove-input",
		),
		codeCell("%%\nfmt.Println(`SEC` + `RET`) // ``` "+strings.Repeat("long", 80)+"END", "remove-output"),
		codeCell("// folded code", "hide_input"),
	)
}

func (b *browser) checkTaggedPage() {
	b.Helper()
	b.until(chartsLive + " == 1")
	contains(b, b.value("document.body.innerText"), "kept output", "longEND", "Missing image: gone.png",
		"Show the code", "for $5 or $6, $x$ and $y$")
	for _, condition := range []string{
		`document.documentElement.lang == "de"`,
		`!/Inside|folded code/.test(document.body.innerText)`,
		`all("math").length == 1 && all("math mfrac").length == 1`,
		`all("img[alt=mine]").filter((e) => e.naturalWidth == 900).length == 2`,
		`all(".jp-InputArea pre").length == 2 && all(".jp-InputArea pre").every((e) => e.scrollWidth <= e.clientWidth)`,
		`all(".jp-InputArea .c1").some((e) => e.textContent.includes("longEND"))`, // a comment, to Go's lexer
	} {
		if b.value(condition) != "true" {
			b.Errorf("not so: %s", condition)
		}
	}
}

func TestPageAndViewAsOneFile(t *testing.T) {
	t.Parallel()
	b, dir := newBrowser(t), t.TempDir()
	page := filepath.Join(t.TempDir(), "page.html")
	contains(
		t,
		shared.expect(t, 0, "run", writeTaggedNotebook(t, filepath.Join(dir, "in.ipynb")), "-o", page),
		`the image "gone.png" was not found`,
	)
	if strings.Contains(read(page), "SECRET") {
		t.Error("a part that a tag removes is on the page")
	}
	b.do(chromedp.Navigate("file://" + page))
	b.arrivesAt(taggedTitle)
	b.checkTaggedPage()

	// The cell has saved g.html. Frames are of one origin here, so that the test can look into them.
	shared.expect(t, 0, "growth", "-o", filepath.Join(dir, "command.html"))
	installation{
		binary: shared.binary,
		home:   t.TempDir(),
	}.expect(t, 0, "growth", "-o", filepath.Join(dir, "unset.html"))
	b.do(chromedp.Navigate("about:blank"))
	for i, name := range []string{"g.html", "command.html", "unset.html"} {
		b.value(
			fmt.Sprintf(
				`document.body.append(Object.assign(document.createElement("iframe"), {srcdoc: %s, width: 700, height: 600}))`,
				testenv.Must(json.Marshal(read(filepath.Join(dir, name)))),
			),
		)
		in := fmt.Sprintf("frames[%d].document.querySelector", i)
		if name == "unset.html" {
			b.until(in + `(".slicelab-chart img").offsetHeight > 100 && !` + in + `("input")`)
		} else {
			b.until(in + `(".slicelab-chart svg") != null && ` + in + `(".slicelab-controls input") != null`)
		}
	}
	if others := b.requested(func(address string) bool { return address != "file://"+page }); len(others) > 0 {
		t.Errorf("the pages asked for %v", others)
	}
}

func TestMarkdownWithItsPictures(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	path := filepath.Join(out, "my post.md")
	contains(
		t,
		shared.expect(t, 0, "run", writeTaggedNotebook(t, filepath.Join(t.TempDir(), "in.ipynb")), "-o", path),
		`"gone.png" was not found`,
	)
	post := read(path)
	contains(
		t,
		post,
		"```text\nkept output\n```",
		"````go\n%%\n",
		"longEND\n````",
		"**Growing a ",
		"![lost](gone.png)",
		"|---",
	)
	if found := regexp.MustCompile(`SECRET|<script|<style|<div|data:image`).FindString(post); found != "" {
		t.Errorf("%s in:\n%s", found, post)
	}
	pictures := regexp.MustCompile(`\]\((my%20post_files/.*?)\)`).FindAllStringSubmatch(post, -1)
	if len(pictures) != 3 {
		t.Fatalf("%d pictures in:\n%s", len(pictures), post)
	}
	for _, picture := range pictures {
		contains(t, read(filepath.Join(out, testenv.Must(url.PathUnescape(picture[1])))), "<svg")
	}
}
