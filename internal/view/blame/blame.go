// Package blame is the picture of a search for the slice bugs in a module.
package blame

import (
	"context"
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/kernelext/blame"
)

// Picture returns the picture.
func Picture() *view.Picture {
	p := view.New("blame", view.Each(document), view.Request(answer), view.Result(complete))
	p.Noise = outputmeta.Noise{Varies: []string{"runs", "output"}}
	return p
}

func answer(ctx context.Context, env view.Env, q request.Blame) ([]blame.Result, error) {
	step, stop := env.Steps("blame")
	defer stop()
	result, err := blame.Run(ctx, blame.Options{
		Dir: q.Dir, Packages: q.Packages, TestFlags: q.TestFlags, Dependencies: q.Dependencies, Timeout: q.TimeLimit,
		Progress: func(p blame.Progress) { step(inWords(p)) },
	})
	return []blame.Result{result}, err
}

// complete gives back the empty lists, which become nil on the way from a cell.
func complete(r blame.Result) blame.Result {
	r.Findings, r.Unexplained = append([]blame.Finding{}, r.Findings...), append([]blame.Unexplained{}, r.Unexplained...)
	return r
}

var doing = map[blame.Stage]string{
	blame.Loading: "compiling the packages", blame.Building: "building the tests", blame.Testing: "testing",
	blame.Stressing: "testing with spare capacity", blame.Searching: "trying cures on", blame.Proving: "proving a cure on",
}

func inWords(p blame.Progress) string {
	step := strings.Join(strings.Fields(fmt.Sprint(doing[p.Stage], " ", p.Package, " ", p.Test)), " ")
	if p.Runs > 0 {
		step += ", " + count(p.Runs, "run") + " so far"
	}
	return step
}

func count(n int, noun string) string { return doc.Count(int64(n), noun) }
