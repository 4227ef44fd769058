// Package markdown renders a document as a comment for a pull request, in GitHub's Markdown.
package markdown

import (
	"regexp"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// maxComment leaves room within GitHub's limit of 65,536 characters.
const maxComment = 60_000

// Comment returns the document's words, tables and code, and its diagrams as text. Charts are left out.
func Comment(d doc.Doc) string {
	comment := "## " + escape(d.Title) + "\n\n" + escape(d.Label) + "\n"
	for _, part := range parts(d.Blocks) {
		if len(comment)+len(part) > maxComment {
			return comment + "\nThe rest is too long for a comment. The other formats have all of it.\n"
		}
		comment += "\n" + part + "\n"
	}
	return comment
}

func parts(blocks []doc.Block) (all []string) {
	for _, b := range blocks {
		switch {
		case b.Heading != "":
			all = append(all, "### "+escape(b.Heading))
		case b.Alert != "":
			all = append(all, "> "+escape(b.Alert))
		case b.Text+b.Aside != "":
			all = append(all, escape(b.Text+b.Aside))
		case b.IsDiff:
			all = append(all, fenced("diff", b.Code))
		case b.Code != "":
			all = append(all, fenced("text", b.Code))
		case b.Scene != nil && b.Scene.Plain != "":
			all = append(all, fenced("text", b.Scene.Plain))
		case b.Table != nil:
			all = append(all, table(b.Table))
		case b.Fold != nil && !b.Fold.PageOnly:
			all = append(all, parts(b.Fold.Blocks)...)
		}
	}
	return all
}

var (
	entities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// markup is what starts emphasis, code, a link, a table's cell, mathematics, an emoji, a heading or a list.
	markup      = regexp.MustCompile("[\\\\`*\\[\\]|~$]|\\b_+|_+\\b|:[/\\pL+]|www\\.|^[#+=-]|^\\d+[.)]|#$")
	punctuation = regexp.MustCompile("[\\\\`*\\[\\]|~$_:.#+=)-]")
	// No backslash keeps GitHub from notifying @somebody or linking #1, but a comment does.
	reference = regexp.MustCompile(`\B@\b|#\b`)
)

// escape keeps a line of text from becoming anything else.
func escape(text string) string {
	text = markup.ReplaceAllStringFunc(
		strings.TrimSpace(doc.OneLine(text)),
		func(found string) string { return punctuation.ReplaceAllString(found, `\$0`) },
	)
	return reference.ReplaceAllString(entities.Replace(text), "$0<!---->")
}

func fenced(language, code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimSuffix(doc.Visible(code), "\n") + "\n" + fence
}

func table(t *doc.Table) string {
	row := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	var rule []string
	for column := range t.Head {
		rule = append(rule, map[bool]string{false: "---", true: "---:"}[t.Numeric(column)])
	}
	lines := []string{row(xslices.Map(t.Head, escape)), row(rule)}
	for _, r := range t.Rows {
		lines = append(lines, row(xslices.Map(r.Cells, escape)))
	}
	return strings.Join(lines, "\n")
}
