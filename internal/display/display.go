// Package display turns a document into one Jupyter output that is never blank:
// HTML that holds a still picture, a script that makes it live, and plain text.
package display

import (
	"bytes"
	"compress/gzip"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"regexp"
	"slices"

	"github.com/slicelab/slicelab/internal/echarts"
	"github.com/slicelab/slicelab/internal/plots"
	"github.com/slicelab/slicelab/internal/view"
)

// An SVG larger than this gives way to the PNG as a figure's still picture.
const maxStillSVG = 16 << 10

//go:embed *.tmpl *.js
var assets embed.FS

var templates = template.New("")

func init() {
	template.Must(templates.Funcs(template.FuncMap{
		"text": view.Visible, "panels": panels, "pack": pack, "script": script, "still": stillURL,
		"diagram": diagramURL, "frames": frames, "chartData": chartData,
		"legible": func(width int) int { return width * 3 / 4 }, // how far a diagram may shrink before it scrolls
		"inc":     func(i int) int { return i + 1 },
	}).ParseFS(assets, "*.tmpl"))
}

// Bundle is the forms of one output.
type Bundle struct {
	HTML, Text string
	PNG        []byte // of the first figure, if there is one
}

// Render draws a document.
func Render(d view.Doc) (Bundle, error) {
	b := Bundle{Text: d.Text()}
	d.Blocks = slices.Clone(d.Blocks)
	for i, block := range d.Blocks {
		if block.Chart != nil {
			figure, err := plots.Figure(block.Chart, d)
			if err != nil {
				return Bundle{}, err
			}
			d.Blocks[i].Figure = &figure
		}
		if figure := d.Blocks[i].Figure; figure != nil && b.PNG == nil {
			b.PNG = figure.PNG
		}
	}
	var page bytes.Buffer
	err := templates.ExecuteTemplate(&page, "doc", d)
	b.HTML = page.String()
	return b, err
}

func dataURL(mime string, data []byte) template.URL {
	return template.URL("data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(data))
}

func diagramURL(s *view.Scene) template.URL { return dataURL("image/svg+xml", SVG(s)) }

func stillURL(f *view.Figure) template.URL {
	if len(f.SVG) > maxStillSVG {
		return dataURL("image/png", f.PNG)
	}
	return dataURL("image/svg+xml", f.SVG)
}

var typeComment = regexp.MustCompile(`(?sm)/\*\*.*?\*/|^ +`)

// script returns a script without its types and indentation, since each output repeats it.
func script(name string) (template.JS, error) {
	source, err := assets.ReadFile(name)
	return template.JS(typeComment.ReplaceAll(source, nil)), err
}

// pack compresses a script's data, which is very repetitive.
func pack(data any) ([]byte, error) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if err := json.NewEncoder(w).Encode(data); err != nil {
		return nil, err
	}
	err := w.Close()
	return packed.Bytes(), err
}

// chartData is the ChartData of chart.js.
func chartData(f *view.Figure) any {
	return map[string]any{
		"option":  json.RawMessage(f.Option),
		"library": map[string]string{"served": echarts.ServedPath, "cdn": echarts.CDN, "integrity": echarts.Integrity},
	}
}

// frames is the list of Frame of stepper.js.
func frames(s *view.Stepper) (all []map[string]any) {
	var stdout, stderr int64
	since := func(text string, from *int64, to int64) string {
		start := *from
		*from = max(start, min(to, int64(len(text))))
		return view.Visible(text[start:*from])
	}
	for _, f := range s.Frames {
		all = append(all, map[string]any{
			"line": f.Line, "caption": f.Caption, "notes": f.Notes, "alerts": f.Alerts, "svg": string(SVG(f.Scene)), "alt": f.Scene.Alt,
			"printed": since(s.Stdout, &stdout, f.Stdout) + since(s.Stderr, &stderr, f.Stderr),
		})
	}
	return all
}

// panel is one side-by-side part of a table.
type panel struct {
	*view.Table
	Rows  []view.Row
	Right []bool
}

func panels(t *view.Table) (all []panel) {
	right := make([]bool, len(t.Head))
	for i := range right {
		right[i] = t.Numeric(i)
	}
	parts := max(t.Panels, 1)
	for rows := range slices.Chunk(t.Rows, max((len(t.Rows)+parts-1)/parts, 1)) {
		all = append(all, panel{t, rows, right})
	}
	return all
}
