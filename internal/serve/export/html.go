package export

import (
	"html/template"
	"os"
	"path/filepath"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/lab/homes"
	"github.com/slicelab/slicelab/internal/render/html"
	"github.com/slicelab/slicelab/internal/render/pinned"
	"github.com/slicelab/slicelab/internal/render/plot"
	"github.com/slicelab/slicelab/internal/serve/export/page"
)

// htmlFile returns a document as a page of its own, to open or to put in an iframe.
func htmlFile(d doc.Doc) ([]byte, error) {
	fragment, err := html.Render(d, plot.Figure)
	if err != nil {
		return nil, err
	}
	p := page.Page{
		Title: doc.Visible(d.Title),
		Lang:  "en",
		Body:  template.HTML(`<main class="view">` + fragment + `</main>`),
	}
	return p.Alone(installedScripts(), "")
}

// installedScripts returns what an earlier set-up has left. Saving a view never starts one.
func installedScripts() page.Scripts {
	for _, dir := range homes.Runtimes() {
		model, _ := os.ReadFile(filepath.Join(dir, page.ModelFile))
		if library := pinned.ECharts.Read(dir); library != nil || model != nil {
			return page.Scripts{ECharts: library, Model: model}
		}
	}
	return page.Scripts{}
}
