package kernelext

import (
	"fmt"
	"os"
	"sync"

	"github.com/slicelab/slicelab/internal/query"
	"github.com/slicelab/slicelab/sim"
)

// Show draws any result of sim, layout, inspect, measure, trace or figure, or a
// slice of results of one type. A []sim.Growth is overlaid in one chart.
func Show(result any, options ...Option) {
	ask("Show", packed(result), options, lookOptions)
}

// Save writes a result, without drawing it, in the format that the path ends
// in: .json, .csv, .txt, .svg, .png or .pdf.
func Save(result any, path string, options ...Option) {
	q := packed(result)
	q.SaveAs, q.Quiet = []string{path}, true
	ask("Save", q, options, lookOptions)
}

func packed(result any) query.Query {
	p, err := query.Pack(result)
	check(err)
	return query.Query{Op: query.Show, Result: p}
}

func kernelPipe() string { return os.Getenv("GONB_PIPE") }

// check ends the cell, or panics outside a notebook, if there is an error.
func check(err error) {
	if err == nil {
		return
	}
	if kernelPipe() == "" {
		panic(err)
	}
	fmt.Fprintln(os.Stderr, "slicelab:", err)
	os.Exit(1)
}

func showOrFail(result any, err error) {
	check(err)
	Show(result)
}

func ask(helper string, q query.Query, options []Option, accepted optionKind) {
	send(configure(helper, q, options, accepted))
}

// answerHere is set by standalone.go, in builds that have it. It reports false
// for a query that needs the drawer.
var answerHere func(query.Query) (text string, answered bool, err error)

// asking keeps the outputs of concurrent helpers whole.
var asking sync.Mutex

func send(q query.Query) {
	asking.Lock()
	defer asking.Unlock()
	q.Host, q.Pipe = sim.Host(), kernelPipe()
	var text string
	var answered bool
	var err error
	if answerHere != nil && q.Pipe == "" {
		text, answered, err = answerHere(q)
	}
	if !answered {
		text, err = askDrawer(q)
	}
	check(err)
	fmt.Print(text)
}
