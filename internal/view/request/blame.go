package request

import "github.com/slicelab/slicelab/internal/view"

// Blame asks which slice site fails a module's tests.
type Blame struct {
	view.Tests
	view.Limit
	Dependencies []string
	Since        string // a commit
	Patch        PatchFile
}

// PatchFile is where to write a patch.
type PatchFile string
