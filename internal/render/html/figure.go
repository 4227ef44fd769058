package html

import (
	"html/template"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/render/pinned"
)

var chartScripts = []string{"chart-text.js", "chart-axis.js", "chart-lines.js", "chart-bars.js", "chart.js"}

func stillURL(f *doc.Figure) template.URL {
	if f.PagePNG != nil {
		return dataURL("image/png", f.PagePNG)
	} else if f.ShowsPNG() {
		return dataURL("image/png", f.PNG)
	}
	return dataURL("image/svg+xml", f.SVG)
}

// chartData is the ChartData of chart.js.
func chartData(f *doc.Figure) any {
	return map[string]any{
		"alt":     doc.Visible(f.Alt),
		"option":  f.Option,
		"library": map[string]string{"served": "kernelspecs/slicelab/" + pinned.ECharts.Name(), "cdn": pinned.ECharts.URL(pinned.CDN), "integrity": pinned.ECharts.Integrity},
	}
}
