package page_test

import (
	"html/template"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/serve/export/page"
	"github.com/slicelab/slicelab/internal/testenv"
)

func TestAPageHoldsOnceWhatItNeeds(t *testing.T) {
	scripts := page.Scripts{ECharts: []byte(`draw("</script>")`), Model: []byte("think()")}
	for body, want := range map[template.HTML][2]int{
		`<p>slicelab-chart and slicelab-controls</p>`:                        {0, 0},
		`<div class="slicelab-chart"></div><div class="slicelab-chart">`:     {1, 0},
		`<div class="slicelab-controls"></div><p class="slicelab-controls">`: {1, 1},
	} {
		html := string(testenv.Must(page.Page{Body: body}.Alone(scripts, "")))
		if got := [2]int{strings.Count(html, `draw("<\/script>")`), strings.Count(html, "think()")}; got != want {
			t.Errorf("%s: %v copies, want %v", body, got, want)
		}
	}
}
