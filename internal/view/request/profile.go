package request

import "github.com/slicelab/slicelab/internal/view"

// Profile asks what a module's slices and strings cost.
type Profile struct {
	view.Tests // with Program, TestFlags are its arguments
	view.Targets
	view.Limit         // on each run
	Stdin         bool // a program gets the standard input of the process that answers
	Program       bool
	From          string // a saved profile
	Patch         string // the file to write a proven patch to
	Trade         int64
	Rounds        int64
	Live          bool   // rank and compare by bytes in use
	ByAllocations bool   // rank by allocations, and not by bytes
	Base          string // an earlier report or heap profile
	Budget        string // how much it may grow since, as "5%" or "1MiB"
	Terminal      bool   // the asker has flags, and not options
	Site          string // the one to show first, as FILE:LINE
}
