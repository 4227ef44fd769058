package kernelext

import (
	"strings"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/request"
)

// Blame looks for slice bugs in the packages in and below a folder of a module.
// For a failing test it names the line whose fix makes it pass. It runs passing
// tests again as a less careful caller would, to find the bugs that none asserts.
// It edits no file. The tests run many times, with the caller's rights.
func Blame(dir string, options ...Option) {
	draw("Blame", &request.Blame{Tests: view.Tests{Dir: strings.TrimSuffix(dir, "...")}}, options)
}

// Since has [Blame] try only the functions that have changed since a commit in git,
// and the tests that can reach them.
func Since(ref string) Option {
	copied := strings.Clone(ref)
	return option("Since", func(q *request.Blame) { q.Since = copied })
}

// Dependencies has [Blame] also try the sites in packages outside the module,
// given by import path. Each takes in the packages below it.
func Dependencies(paths ...string) Option {
	copied := cloned(paths)
	return option("Dependencies", func(q *request.Blame) { q.Dependencies = append(q.Dependencies, copied...) })
}
