package kernelext

import (
	"fmt"
	"os"
	"sync"

	"github.com/slicelab/slicelab/internal/serve/wire"
	"github.com/slicelab/slicelab/sim"
)

// Show draws any result of sim, layout, inspect, measure, trace, blame, profile
// or figure, or a slice of results of one type. A []sim.Growth is overlaid in one chart.
func Show(result any, options ...Option) {
	call := newCall()
	configure("Show", options, &call, &call.Look)
	send(call, result)
}

// Save writes a result, without drawing it, in the format that the path ends
// in: .json, .csv, .txt, .svg, .png, .pdf or .html.
func Save(result any, path string, options ...Option) {
	call := wire.Call{SaveAs: []string{path}, Show: wire.Nowhere}
	configure("Save", options, &call, &call.Look)
	send(call, result)
}

func showOrFail(result any, err error) {
	check(err)
	Show(result)
}

// draw applies a helper's options to the parts of its request, and shows the answer.
func draw(helper string, request any, options []Option, parts ...any) {
	call := newCall()
	configure(helper, options, append(parts, &call)...)
	send(call, request)
}

func newCall() wire.Call {
	if inNotebook() {
		return wire.Call{Show: wire.Notebook}
	}
	return wire.Call{Show: wire.Terminal}
}

// sending keeps the outputs of concurrent helpers whole.
var sending sync.Mutex

func send(call wire.Call, input any) { new(display).send(call, input) }

// send shows the answer to a call, in place of any progress that the display holds.
func (d *display) send(call wire.Call, input any) {
	packed, err := wire.Pack(input)
	check(err)
	call.Version, call.Host, call.Input = wire.Version, sim.Host(), packed
	sending.Lock()
	defer sending.Unlock()
	if call.Show == wire.Notebook {
		out, err := serveCall(call, d.progress)
		check(err)
		d.show(out)
		warn(out.Warning)
		return
	}
	out, err := serveCall(call, func(line string) { fmt.Fprintln(os.Stderr, line) })
	check(err)
	fmt.Print(out.Text)
	warn(out.Warning)
}

func warn(line string) {
	if line != "" {
		fmt.Fprintln(os.Stderr, "slicelab:", line)
	}
}

// check ends the cell, or panics outside a notebook, if there is an error.
func check(err error) {
	if err == nil {
		return
	}
	if !inNotebook() {
		panic(err)
	}
	fmt.Fprintln(os.Stderr, "slicelab:", err)
	os.Exit(1)
}
