package sim_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
)

// publishedClasses reads the table in the comment of a toolchain's sizeclasses.go.
func publishedClasses(c testenv.Toolchain) (classes []sim.Class) {
	table := testenv.Must(sim.Target{Go: c.Release, Arch: "amd64"}.Round(1, false)).Lookup.Sizes
	for line := range strings.Lines(sourceOf(c, table)) {
		var r sim.Class
		if _, err := fmt.Sscanf(
			line,
			"// %d %d %d %d %d %f%%",
			&r.Class,
			&r.Bytes,
			&r.Span,
			&r.Objects,
			&r.TailWaste,
			&r.WorstWaste,
		); err == nil {
			r.WorstWaste /= 100
			classes = append(classes, r)
		}
	}
	return classes
}

func declaration(r sim.Release, classes []sim.Class) string {
	var bytes, pages []int64
	for _, c := range classes {
		bytes, pages = append(bytes, c.Bytes), append(pages, c.Span/sim.PageSize)
	}
	return fmt.Sprintf("var classesOf1%d = sizeClasses{\n\tbytes: %#v,\n\tpages: %#v,\n}", int(r), bytes, pages)
}

func TestClassesAreCurrent(t *testing.T) {
	asPrinted := cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) < 0.000051 })
	for _, c := range testenv.Toolchains(t) {
		want := publishedClasses(c)
		if diff := cmp.Diff(want, testenv.Must(sim.Target{Go: c.Release, Arch: "amd64"}.Classes()).Classes,
			asPrinted); diff != "" {
			t.Errorf("Go %v has other classes:\n%s\nAdd this to classtables.go, and name it in the release's row:\n%s",
				c.Release, diff, declaration(c.Release, want))
		}
	}
}
