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
type Scripts struct{ ECharts, Model []byte }

// Page is what differs from one page to the next.
type Page struct {
	Title, Description string
	Lang               string // empty if it is not known
	Body               template.HTML
}

var (
	chartClass    = regexp.MustCompile(`class="[^"]*\bslicelab-chart\b`)
	controlsClass = regexp.MustCompile(`class="[^"]*\bslicelab-controls\b`)
)

// Needs returns those of the scripts that the page can use. Controls may bring up a chart.
func (p Page) Needs(all Scripts) Scripts {
	switch {
	case controlsClass.MatchString(string(p.Body)):
		return all
	case chartClass.MatchString(string(p.Body)):
		return Scripts{ECharts: all.ECharts}
	}
	return Scripts{}
}

// Links are the addresses of the files that a page shares with others. An empty one is left out.
type Links struct{ Style, ECharts, Model string }

type head struct {
	Page
	Links
	Policy  string
	CSS     template.CSS
	Scripts []template.JS
}

// Alone returns the page as one file, with its style and the scripts that it needs.
func (p Page) Alone(all Scripts, moreStyle string) ([]byte, error) {
	h := head{Page: p, Policy: policy(""), CSS: template.CSS(Style + moreStyle)}
	needed := p.Needs(all)
	for _, script := range [][]byte{needed.ECharts, needed.Model} {
		if script != nil {
			h.Scripts = append(h.Scripts, template.JS(bytes.ReplaceAll(script, []byte("</script"), []byte(`<\/script`))))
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
	return strings.ReplaceAll("default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'SOURCES; style-src 'unsafe-inline'SOURCES; "+
		"img-src data: blob:SOURCES; font-src data:; media-src data:; connect-src data: blob:; form-action 'none'", "SOURCES", sources)
}

func (h head) render() ([]byte, error) {
	var out bytes.Buffer
	err := pageTemplate.Execute(&out, h)
	return out.Bytes(), err
}
