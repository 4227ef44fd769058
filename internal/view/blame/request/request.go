// Package request is what asks for a search of a module. It is apart from the
// picture so that a cell does not link the tools.
package request

import "github.com/slicelab/slicelab/internal/view"

// Blame asks which slice site fails a module's tests.
type Blame struct {
	view.Tests
	view.Limit
	Dependencies []string
}
