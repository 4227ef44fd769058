// Package profile is the picture of what a module's slices and strings cost.
package profile

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/plumbing/safefile"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/patchfile"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/kernelext/profile"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Result is a report, and which of its sites is shown first.
type Result struct {
	report.Report
	Chosen    int    `json:"chosen"`
	PatchFile string `json:"patchFile,omitempty"` // without its folder
	Apply     string `json:"apply,omitempty"`     // the command that applies it, in the asker's folder
	terminal  bool   // the asker has flags, and not options
	asked     bool   // the chosen site was asked for
}

// Picture returns the picture.
func Picture() *view.Picture {
	p := view.New("profile", draw, view.Request(answer), view.Result(complete))
	p.NoiseOf = noise
	return p
}

// noise names what differs between two runs of the same code. The runtime and
// the testing package always allocate a little more or less.
func noise(result any) outputmeta.Noise {
	varies := []string{"timings", "total", "totalBefore", "totalAfter", "share", "other", "kinds", "inUse",
		"comparison", "apply"}
	if r, ok := result.(Result); !ok || r.Workload.Kind != report.Saved && slices.ContainsFunc(r.Sites, unsteady) {
		varies = append(varies, "allocations", "bytes", "kept", "thrownAway", "ended", "slices", "bytesInterval",
			"losses", "rungs")
	}
	return outputmeta.Noise{Varies: varies}
}

// unsteady reports whether a site's counts depend on what else is packed into its blocks, or on a library's pools.
func unsteady(s report.Site) bool {
	mayBePacked := !s.Elem.Pointers && s.Elem.Size < 16
	return s.Via == report.Call || mayBePacked && len(s.Ladder.Rungs) > 0 && s.Ladder.Rungs[0].Block <= 16
}

// complete gives back the empty lists, which become nil on the way from a cell.
func complete(r report.Report) Result {
	r.Sites, r.Notices = append([]report.Site{}, r.Sites...), append([]report.Notice{}, r.Notices...)
	result := Result{Report: r}
	if len(r.Sites) > 0 {
		result.Chosen = result.ranking().rows()[0].index
	}
	return result
}

func answer(ctx context.Context, env view.Env, q request.Profile) ([]Result, error) {
	o, err := options(q, env)
	if err != nil {
		return nil, err
	}
	var patch safefile.Destination
	if o.Patch {
		if patch, err = patchfile.Reserve(q.Patch, q.From, q.Base); err != nil {
			return nil, err
		}
	}
	var stop func()
	o.Progress, stop = env.Steps("profile")
	found, err := profile.Run(ctx, o)
	stop()
	if err != nil {
		return nil, err
	}
	r := complete(found)
	r.terminal, r.asked = q.Terminal, q.Site != ""
	if o.Patch {
		if err := patch.Write([]byte(r.Proof.Diff)); err != nil {
			return nil, err
		}
		r.PatchFile, r.Apply = filepath.Base(q.Patch), patchfile.Command(r.Proof.Root, q.Patch)
	}
	if r.asked {
		site, err := r.Site(q.Site)
		if err != nil {
			return nil, err
		}
		r.Chosen = slices.IndexFunc(r.Sites, func(s report.Site) bool {
			return s.Place == site.Place && s.Via == site.Via
		})
	}
	return []Result{r}, nil
}

func options(q request.Profile, env view.Env) (profile.Options, error) {
	o := profile.Options{Dir: q.Dir, Packages: q.Packages, Args: q.TestFlags, Program: q.Program, From: q.From,
		Patch: q.Patch != "", Trade: q.Trade, Rounds: int(q.Rounds), Timeout: q.TimeLimit, Live: q.Live,
		ByAllocations: q.ByAllocations, Base: q.Base}
	if q.Stdin {
		o.Stdin = os.Stdin
	}
	t, err := q.One(env.Host, "a profile")
	if len(q.Go) > 0 {
		o.Go = t.Go
	}
	if len(q.Arch) > 0 {
		o.Arch = t.Arch
	}
	if err == nil && q.Budget != "" {
		o.Budget, err = profile.ParseBudget(q.Budget)
	}
	return o, err
}
