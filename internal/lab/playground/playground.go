// Package playground is the page on which a reader asks the model, and whose
// address holds the question.
package playground

import (
	"context"
	"embed"
	"html/template"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/serve/browser"
	"github.com/slicelab/slicelab/internal/serve/export"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/classes"
	"github.com/slicelab/slicelab/internal/view/explain"
	"github.com/slicelab/slicelab/internal/view/form"
	"github.com/slicelab/slicelab/internal/view/growth"
	"github.com/slicelab/slicelab/internal/view/layout"
	"github.com/slicelab/slicelab/internal/view/makeslice"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/internal/view/strategies"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/typeexpr/portable"
)

//go:embed playground.tmpl playground.js
var assets embed.FS

var pointer = view.Element{From: view.FromExpr, Expr: "*int"}

// tab is one picture, with the question that it starts on.
type tab struct {
	Name, Title, About string
	request            any
	Output             template.HTML
}

var tabs = []tab{
	{
		Name:    "growth",
		Title:   "Growth",
		About:   "How does cap follow len as a slice grows?",
		request: growth.Request{Element: pointer, N: 2000},
	},
	{
		Name:  "sharing",
		Title: "Sharing",
		About: "Which slices share an array, and what does an append write over? Write Go, " +
			"and see each statement's effect.",
		request: request.Sandbox{Code: examples[0].Value, Examples: examples},
	},
	{
		Name:    "explain",
		Title:   "One append",
		About:   "Why does this append give that cap?",
		request: explain.Request{Element: pointer, Start: view.Start{Len: 64, Cap: 64}, Add: 1},
	},
	{
		Name:    "make",
		Title:   "make",
		About:   "What does make check, and what does it allocate?",
		request: makeslice.Request{Element: pointer, Len: 10, Cap: 100},
	},
	{
		Name:    "classes",
		Title:   "Size classes",
		About:   "Which block sizes are there, and how many elements fit in each?",
		request: classes.Request{Element: pointer},
	},
	{
		Name:  "layout",
		Title: "Layout",
		About: "How large is an element, and where is its padding?",
		request: layout.Request{
			Element: view.Element{From: view.FromExpr, Expr: "struct{ok bool; id int64; age int16; name string}"},
		},
	},
	{
		Name:    "strategies",
		Title:   "Strategies",
		About:   "What does it cost to build slices of these lengths, and which starting cap costs least?",
		request: strategies.Request{Element: pointer, Lengths: []int64{3, 8, 12, 12, 20, 45, 300}},
	},
}

// HTML returns the playground as a fragment of a page, which must supply ECharts and the model.
func HTML() (string, error) {
	shown := slices.Clone(tabs)
	for i := range shown {
		output, err := draw(shown[i].request)
		if err != nil {
			return "", err
		}
		shown[i].Output = template.HTML(output)
	}
	script, err := assets.ReadFile("playground.js")
	if err != nil {
		return "", err
	}
	var page strings.Builder
	err = template.Must(template.ParseFS(assets, "*.tmpl")).
		Execute(&page, map[string]any{"Tabs": shown, "Script": template.JS(script), "Types": portable.Known()})
	return page.String(), err
}

func draw(question any) (string, error) {
	answer, err := form.Answer(context.Background(), browser.Gallery,
		view.Env{Host: sim.Host(), ParseType: portable.Parse}, question)
	if err != nil {
		return "", err
	}
	output, err := export.Output(answer, view.Look{})
	return output.HTML, err
}
