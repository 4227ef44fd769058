package freedom

import (
	"flag"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/testenv"
)

var corpus = flag.String("corpus", "text/tabwriter container/heap encoding/pem go/build/constraint",
	"the packages to rewrite, such as 'encoding/xml golang.org/x/mod/...'")

// Whatever others wrote still compiles with every point and every switch.
func TestWatchedCodeCompiles(t *testing.T) {
	patterns := strings.Fields(*corpus)
	m := testenv.Must(load.Packages(t.Context(), load.Config{Patterns: patterns}))
	sites, points := cure.Find(m.Files...), Find(m.Files)
	files := testenv.Must(cure.Overlay(m, append(points.Edits(m, sites), cure.Switches(m, sites)...)))
	AddSource(m, files)
	overlay := testenv.Must(m.Overlay(files))
	defer overlay.Close()
	if out, err := overlay.Go(t.Context(), "build", patterns...); err != nil || len(points.All) < 20 {
		t.Errorf("%d points: %v\n%s", len(points.All), err, out)
	}
}
