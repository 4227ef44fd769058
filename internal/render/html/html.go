// Package html renders a document as HTML that is never blank: it holds still
// pictures, and scripts that make them interactive where scripts run.
package html

import (
	"embed"
	"encoding/base64"
	"html/template"
	"regexp"
	"runtime"
	"strings"
	"sync"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/packed"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/render/csv"
)

//go:embed *.tmpl *.js
var assets embed.FS

var templates = template.New("")

func init() {
	template.Must(templates.Funcs(template.FuncMap{
		"text":      doc.Visible,
		"diffLines": doc.DiffLines,
		"panels":    panels,
		"sorts":     sorts,
		"pack":      pack,
		"script":    script,
		"still":     stillSource,
		"diagram":   diagramURL,
		"frames":    frames,
		"chartData": chartData,
		"levels":    levels,
		"legible":   func(width int) int { return width * 3 / 4 }, // how far a diagram may shrink before it scrolls
		"srcset":    func(address template.URL) template.Srcset { return template.Srcset(address) },
		"spaced":    func(cell string) bool { return strings.Contains(cell, " ") },
		"inc":       func(i int) int { return i + 1 },
	}).ParseFS(assets, "*.tmpl"))
}

// DrawChart makes the figure of one of a document's charts. It is a parameter so
// that this package needs no plotting library.
type DrawChart func(*doc.Chart, doc.Doc) (doc.Figure, error)

// Render returns the document as a fragment of a page.
func Render(d doc.Doc, draw DrawChart) (string, error) {
	p := page{Doc: d, draw: draw}
	var err error
	if p.Blocks, err = p.prepare(d.Blocks); err != nil {
		return "", err
	}
	if d.Controls != nil {
		if p.needs("controls-model.js", "controls.js"); d.Controls.Edits() {
			p.needs("editor.js")
		}
	}
	var out strings.Builder
	err = templates.ExecuteTemplate(&out, "doc", p)
	return out.String(), err
}

// page is a document with the scripts that its blocks need.
type page struct {
	doc.Doc
	Scripts []string
	CSV     map[string]string // for a reader to download; an object, as scripts take a bare string for packed data
	draw    DrawChart
}

// prepare returns a copy of the blocks with every chart drawn.
func (p *page) prepare(blocks []doc.Block) (ready []doc.Block, err error) {
	for _, b := range blocks {
		switch {
		case b.Chart != nil:
			b.Figure = new(doc.Figure)
			*b.Figure, err = p.draw(b.Chart, p.Doc)
		case b.Table != nil && b.Table.Browse != nil:
			p.needs("table-sort.js", "table-browse.js")
			var data []byte
			data, err = csv.Render(p.Doc)
			p.CSV = map[string]string{"csv": string(data)}
		case b.Table != nil && sorts(b.Table):
			p.needs("table-sort.js")
		case b.Fold != nil:
			if b.Fold = new(*b.Fold); b.Fold.Quiz != nil {
				p.needs("quiz-mark.js", "quiz.js")
			}
			b.Fold.Blocks, err = p.prepare(b.Fold.Blocks)
		case b.Scene != nil && b.Scene.Levels != nil:
			p.needs("treemap.js")
		case b.Stepper != nil:
			p.needs(stepperScripts...)
		}
		if err != nil {
			return nil, err
		}
		if b.Figure != nil && b.Figure.Option != nil {
			p.needs(chartScripts...)
		}
		ready = append(ready, b)
	}
	return ready, nil
}

func (p *page) needs(names ...string) { p.Scripts = xslices.Union(p.Scripts, names) }

func dataURL(mime string, data []byte) template.URL {
	return template.URL("data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(data))
}

var needless = regexp.MustCompile(`(?sm)/\*\*.*?\*/|^ *//[^\n]*\n|^ +`)

// scripts holds each script without its types, comments and indentation, since every output repeats it.
var scripts sync.Map

func script(name string) (template.JS, error) {
	if short, ok := scripts.Load(name); ok {
		return short.(template.JS), nil
	}
	source, err := assets.ReadFile(name)
	if err != nil {
		return "", err
	}
	short := template.JS(needless.ReplaceAll(source, nil))
	scripts.Store(name, short)
	return short, nil
}

// pack compresses a script's data, which is very repetitive. What is drawn in a
// browser is never stored, and unpacking it would cost the reader a frame.
func pack(data any) (any, error) {
	if runtime.GOOS == "js" {
		return data, nil
	}
	return packed.Encode(data)
}
