package request

import "github.com/slicelab/slicelab/internal/view"

// Blame asks which slice site fails a module's tests.
type Blame struct {
	view.Tests
	view.Limit
	Dependencies []string
}
