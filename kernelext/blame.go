package kernelext

import (
	"strings"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/request"
)

// Blame looks for slice bugs in the packages in and below a folder of a module.
// For a failing test it names the line whose cure makes it pass, and it runs
// passing tests with spare capacity to find those that pass by luck. It edits no
// file. The tests run many times, with the caller's rights.
func Blame(dir string, options ...Option) {
	q := request.Blame{Tests: view.Tests{Dir: strings.TrimSuffix(dir, "...")}}
	draw("Blame", &q, options, &q, &q.Tests, &q.Limit)
}

// Dependencies has [Blame] also try the sites in packages outside the module,
// given by import path. Each takes in the packages below it.
func Dependencies(paths ...string) Option {
	copied := cloned(paths)
	return option("Dependencies", func(q *request.Blame) { q.Dependencies = append(q.Dependencies, copied...) })
}
