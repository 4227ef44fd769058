// Package page puts a fragment of HTML in a whole page that asks nothing of the web.
package page

import (
	"bytes"
	_ "embed"
	"html/template"
	"regexp"
	"strings"
)

var (
	// Style is the look of every page: light, dark and printed.
	//go:embed page.css
	Style string
	//go:embed page.tmpl
	pageText     string
	pageTemplate = template.Must(template.New("").Parse(pageText))
)

// ModelFile is the name of the script that holds the model, in the kernelspec and in a site.
const ModelFile = "slicelab-model.js"

// Scripts are what set-up has fetched and built. Where one is nil, outputs keep their still pictures.
type Scripts struct{ ECharts, Model, TeX []byte }

// Page is what differs from one page to the next.
type Page struct {
	Title, Description string
	Lang               string // empty if it is not known
	Body               template.HTML
	TeX                bool     // it has formulas
	Own                [][]byte // scripts that a page of one file always holds
	Frames             bool     // it shows itself in frames, as a deck does for its speaker
}

var (
	chartClass    = regexp.MustCompile(`class="[^"]*\bslicelab-chart\b`)
	controlsClass = regexp.MustCompile(`class="[^"]*\bslicelab-controls\b`)
)

// Needs returns those of the scripts that the page can use. Controls may bring up a chart.
func (p Page) Needs(all Scripts) (needed Scripts) {
	switch {
	case controlsClass.MatchString(string(p.Body)):
		needed.ECharts, needed.Model = all.ECharts, all.Model
	case chartClass.MatchString(string(p.Body)):
		needed.ECharts = all.ECharts
	}
	if p.TeX {
		needed.TeX = all.TeX
	}
	return needed
}

// Links are the addresses of the files that a page shares with others. An empty one is left out.
type Links struct{ Style, ECharts, Model, Typesetter string }

type head struct {
	Page
	Links
	Policy  string
	CSS     template.CSS
	Scripts []template.JS
}

// inScript keeps the strings in a script from ending it, or from keeping it open.
var inScript = strings.NewReplacer("</script", `<\/script`, "<!--", `\x3C!--`)

// Alone returns the page as one file, with its style and the scripts that it needs.
func (p Page) Alone(all Scripts, moreStyle string) ([]byte, error) {
	h := head{Page: p, Policy: policy(""), CSS: template.CSS(Style + moreStyle)}
	if p.Frames {
		h.Policy += "; frame-src 'self' file:"
	}
	needed := p.Needs(all)
	for _, script := range append([][]byte{needed.ECharts, needed.Model, needed.TeX}, p.Own...) {
		if script != nil {
			h.Scripts = append(h.Scripts, template.JS(inScript.Replace(string(script))))
		}
	}
	return h.render()
}

// Linked returns the page as one of a site. The model is loaded on first use.
func (p Page) Linked(links Links) ([]byte, error) {
	// To some browsers, no other file is 'self' for a page that was opened from disk.
	return head{Page: p, Links: links, Policy: policy(" 'self' file:")}.render()
}

// policy forbids every request but to the sources.
func policy(sources string) string {
	return strings.ReplaceAll(
		"default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'SOURCES; style-src 'unsafe-inline'SOURCES; "+
			"img-src data: blob:SOURCES; font-src data:; media-src data:; connect-src data: blob:; form-action 'none'",
		"SOURCES",
		sources,
	)
}

func (h head) render() ([]byte, error) {
	var out bytes.Buffer
	err := pageTemplate.Execute(&out, h)
	return out.Bytes(), err
}
