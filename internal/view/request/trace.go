package request

import (
	"github.com/slicelab/slicelab/internal/view"
)

// Trace asks to run a program. With a target, its appends grow by that target's rules.
type Trace struct {
	view.Targets
	view.Limit
	view.Tests // only its flags
	// The program is Source, or else File, which may be a folder, or with a Line the function that starts there.
	Source     string
	File       string
	Line       int
	BuildFlags []string
	Stdin      bool   // the program gets the standard input of the process that answers
	From       string // where the steps begin
	NoCures    bool
	HoldBack   bool // the findings stay in a fold
}
