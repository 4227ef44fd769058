// Package blame is the picture of a search for the slice bugs in a module.
package blame

import (
	"context"
	"fmt"
	"strings"
	"time"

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
	result, err := blame.Run(ctx, blame.Options{
		Dir: q.Dir, Packages: q.Packages, TestFlags: q.TestFlags, Dependencies: q.Dependencies, Timeout: q.TimeLimit,
		Progress: eachSecond(env.Progress),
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

// eachSecond shows at most one step a second, and every step that may be long.
func eachSecond(show func(string)) func(blame.Progress) {
	var shown time.Time
	return func(p blame.Progress) {
		if time.Since(shown) < time.Second && (p.Stage == blame.Searching || p.Stage == blame.Proving || p.Runs > 0) {
			return
		}
		shown = time.Now()
		line := strings.Join(strings.Fields(fmt.Sprint("blame: ", doing[p.Stage], " ", p.Package, " ", p.Test)), " ")
		if p.Runs > 0 {
			line += " (" + count(p.Runs, "run") + " so far)"
		}
		show(doc.OneLine(line))
	}
}

func count(n int, noun string) string { return doc.Count(int64(n), noun) }
