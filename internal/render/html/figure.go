package html

import (
	"html/template"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/render/pinned"
)

var chartScripts = []string{"chart-text.js", "chart-axis.js", "chart-lines.js", "chart-bars.js", "chart.js"}

// stillSource returns a whole attribute, since a template would write each + of the base64 as five bytes.
func stillSource(f *doc.Figure) template.HTMLAttr {
	address := dataURL("image/png", f.PagePNG)
	if !f.ShowsPNG() {
		address = dataURL("image/svg+xml", f.SVG)
	}
	return template.HTMLAttr(`src="` + address + `"`)
}

// chartData is the ChartData of chart.js.
func chartData(f *doc.Figure) any {
	return map[string]any{
		"alt":    doc.Visible(f.Alt),
		"option": f.Option,
		"library": map[string]string{
			"served":    "kernelspecs/slicelab/" + pinned.ECharts.Name(),
			"cdn":       pinned.ECharts.URL(pinned.CDN),
			"integrity": pinned.ECharts.Integrity,
		},
	}
}
