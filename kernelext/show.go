package kernelext

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/slicelab/slicelab/internal/serve/wire"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/rows"
	"github.com/slicelab/slicelab/sim"
)

// Show draws any result of sim, layout, inspect, measure, trace, blame, profile
// or figure, or a slice of results of one type. A []sim.Growth is overlaid in one chart.
// Any other slice of structs is shown as a [Table].
func Show(result any, options ...Option) {
	call := newCall()
	configure("Show", options, &call, &call.Look)
	sendResult(call, result)
}

// Save writes a result or a slice of structs, without drawing it, in the format
// that the path ends in: .json, .csv, .txt, .svg, .png, .pdf or .html.
func Save(result any, path string, options ...Option) {
	call := wire.Call{SaveAs: []string{path}, Show: wire.Nowhere}
	configure("Save", options, &call, &call.Look)
	sendResult(call, result)
}

// sendResult falls back on a table for rows that have no picture of their own.
// Only the server knows which of slicelab's types have one, and its errors arrive as text.
func sendResult(call wire.Call, result any) {
	row := rows.TypeOf(result)
	if row == nil || isOurs(row.PkgPath()) {
		err := new(display).trySend(call, result)
		if row == nil || err == nil || !strings.HasSuffix(err.Error(), view.ErrNoPicture.Error()) {
			check(err)
			return
		}
	}
	sendRows(call, result)
}

func isOurs(pkg string) bool {
	return strings.HasPrefix(pkg, "github.com/slicelab/slicelab/") && !strings.HasSuffix(pkg, "_test")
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
func (d *display) send(call wire.Call, input any) { check(d.trySend(call, input)) }

func (d *display) trySend(call wire.Call, input any) (err error) {
	call.Version, call.Host = wire.Version, sim.Host()
	if call.Input, err = wire.Pack(input); err != nil {
		return err
	}
	sending.Lock()
	defer sending.Unlock()
	progress := d.progress
	if call.Show != wire.Notebook {
		progress = func(line string) { fmt.Fprintln(os.Stderr, line) }
	}
	out, err := serveCall(call, progress)
	if err != nil {
		return err
	}
	if call.Show == wire.Notebook {
		d.show(out)
	} else {
		fmt.Print(out.Text)
	}
	warn(out.Warning)
	return nil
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
