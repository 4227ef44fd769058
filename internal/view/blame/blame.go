// Package blame is the picture of a search for the slice bugs in a module.
package blame

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/plumbing/safefile"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/patchfile"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/kernelext/blame"
)

// Picture returns the picture.
func Picture() *view.Picture {
	p := view.New("blame", view.Each(document), view.Request(answer), view.Result(complete))
	p.Noise = outputmeta.Noise{Varies: []string{"runs", "output"}}
	return p
}

func answer(ctx context.Context, env view.Env, q request.Blame) (_ []blame.Result, err error) {
	var patch safefile.Destination
	if q.Patch != "" {
		if patch, err = patchfile.Reserve(string(q.Patch)); err != nil {
			return nil, err
		}
	}
	step, stop := env.Steps("blame")
	defer stop()
	result, err := blame.Run(ctx, blame.Options{
		Dir: q.Dir, Packages: q.Packages, TestFlags: q.TestFlags, Dependencies: q.Dependencies, Timeout: q.TimeLimit,
		Since: q.Since, Patch: q.Patch != "", Progress: func(p blame.Progress) { step(inWords(p)) },
	})
	if err == nil && result.Patch != nil {
		result.Patch.File = filepath.Base(string(q.Patch))
		result.Patch.Command = patchfile.Command(filepath.Join(result.Root, result.DiffDir), string(q.Patch))
		err = patch.Write([]byte(result.Patch.Diff))
	}
	return []blame.Result{result}, err
}

// complete gives back the empty lists, which become nil on the way from a cell.
func complete(r blame.Result) blame.Result {
	r.Findings, r.Unexplained = append([]blame.Finding{}, r.Findings...), append([]blame.Unexplained{},
		r.Unexplained...)
	return r
}

var doing = map[blame.Stage]string{
	blame.Loading:   "compiling the packages",
	blame.Building:  "building the tests",
	blame.Testing:   "testing",
	blame.Stressing: "testing with spare capacity",
	blame.Searching: "trying fixes on",
	blame.Proving:   "proving a fix on",
	blame.Calling:   "testing as a less careful caller",
	blame.Drawing:   "taking a picture in",
	blame.Patching:  "testing all fixes together in",
}

func inWords(p blame.Progress) string {
	step := strings.Join(strings.Fields(fmt.Sprint(doing[p.Stage], " ", p.Package, " ", p.Test)), " ")
	if p.Runs > 0 {
		step += ", " + count(p.Runs, "run") + " so far"
	}
	return step
}

var count = doc.Count[int]
