package kernelext

import (
	"time"

	"github.com/slicelab/slicelab/internal/view"
)

// Packages chooses packages of a module by patterns, as go test does.
func Packages(patterns ...string) Option {
	copied := cloned(patterns)
	return option("Packages", func(t *view.Tests) { t.Packages = append(t.Packages, copied...) })
}

// TestFlags gives flags of go test, one word each: TestFlags("-run", "TestX").
func TestFlags(flags ...string) Option {
	copied := cloned(flags)
	return option("TestFlags", func(t *view.Tests) { t.TestFlags = append(t.TestFlags, copied...) })
}

// TimeLimit changes how long a helper may run your code.
func TimeLimit(d time.Duration) Option {
	return option("TimeLimit", func(l *view.Limit) { l.TimeLimit = d })
}
