// Package wire is what passes between a helper and the code that serves it,
// which may be in another process. Every cell links it, so it must stay small.
package wire

import (
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
)

// Version is slicelab's own.
const Version = "0.4.0"

// Call asks for one picture.
type Call struct {
	Version string
	Host    sim.Target // of the caller
	Dir     string     // the caller's working directory
	Input   Packed     // a request or a result
	Look    view.Look
	SaveAs  []string
	Show    Medium
}

// Medium is where a picture is to be shown.
type Medium int

// The media.
const (
	Nowhere Medium = iota // it is only saved
	Terminal
	Notebook
)

// Reply is the outcome of a [Call] or, if Progress is set, a word on the way to it.
type Reply struct {
	Progress string
	Output   Output
	Err      string
}

// Output is the forms of one picture. For a terminal, only Text is set.
type Output struct {
	Text, HTML string
	PNG        []byte // of the first figure, if there is one
	Result     string // a packed outputmeta.Result
	Warning    string // about what was saved
}
