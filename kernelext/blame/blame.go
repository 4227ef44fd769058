// Package blame finds slice bugs in a module by trying their cures on its tests.
// It builds through an overlay and edits no file. The tests run many times, with
// the caller's rights, in a copy of the module.
package blame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
	"github.com/slicelab/slicelab/sim"
)

// DefaultTimeout is the time limit on a whole search.
const DefaultTimeout = 10 * time.Minute

// Options says what to search. The zero value takes ./... in the current folder.
type Options struct {
	Dir          string
	Packages     []string      // patterns, as for go test
	TestFlags    []string      // flags of go test, such as "-run", "TestX" or "-tags=x"
	Dependencies []string      // import paths outside the module whose sites are tried too
	Timeout      time.Duration // DefaultTimeout if zero
	// Since is a commit in git. If it is set, only the functions that have changed
	// since then are tried, and only the tests that can reach them run.
	Since string
	// Patch asks for all the cures as one diff, tested together.
	Patch bool
	// Progress, if set, is called before each step, by one goroutine at a time.
	Progress func(Progress)
}

// Progress is what a search is about to do.
type Progress struct {
	Stage   Stage
	Package string // "" while loading and building
	Test    string // "" until a test is searched or proven
	Runs    int    // of a test binary, so far
}

// Stage is a part of the work.
type Stage string

// The stages.
const (
	Loading   Stage = "loading"
	Building  Stage = "building"
	Testing   Stage = "testing"
	Stressing Stage = "stressing" // running passing tests with spare capacity
	Calling   Stage = "calling"   // running them with a caller who uses every freedom
	Searching Stage = "searching"
	Proving   Stage = "proving"
	Drawing   Stage = "drawing"
	Patching  Stage = "patching"
)

var errTimeLimit = errors.New("time limit")

// Run searches a module. Failing tests are part of the result, and so is meeting
// the time limit once the tests are built. Code that does not compile is an error.
func Run(ctx context.Context, o Options) (Result, error) {
	if o.Timeout < 0 {
		return Result{}, fmt.Errorf("the time limit must be positive, not %v", o.Timeout)
	}
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, o.Timeout, errTimeLimit)
	defer cancel()
	progress := &progress{tell: o.Progress}
	runner, chosen, err := prepare(ctx, o, progress)
	if errors.Is(err, errTimeLimit) {
		return Result{}, fmt.Errorf("the time limit of %v ran out before the tests were built", o.Timeout)
	} else if err != nil {
		return Result{}, err
	}
	defer runner.Close()
	progress.runs = &runner.Runs
	m := runner.Module
	r := Result{
		Source: sim.Measured, Target: m.Target, Module: m.Path, Root: m.Root, Packages: len(m.Packages), Tested: len(m.Tested),
		Findings: []Finding{}, Unexplained: []Unexplained{}, Since: chosen.since,
	}
	suites := xslices.Map(chosen.packages, func(p *packages.Package) *suite {
		return &suite{runner: runner, progress: progress, pkg: p, scope: chosen, patience: runner.Flags.Patience(o.Timeout)}
	})
	found, err := examine(ctx, &r, runner, progress, suites)
	if err == nil && o.Patch {
		r.Patch, err = patch(ctx, m.Root, suites, found)
	}
	if err == nil {
		err = found.takePictures(ctx)
	}
	if errors.Is(err, errTimeLimit) {
		r.StoppedAfter = o.Timeout.Seconds()
	} else if err != nil {
		return Result{}, err
	}
	found.report(&r)
	r.Sites, r.LeftAlone = len(xslices.Filter(runner.Sites, chosen.holds)), runner.LeftAlone
	r.Runs, r.Reached = int(runner.Runs.Load()), runner.Reached()
	return r, nil
}

// prepare loads the module and builds its tests as written.
func prepare(ctx context.Context, o Options, progress *progress) (*trial.Runner, scope, error) {
	flags, err := trial.ReadFlags(o.TestFlags)
	if err != nil {
		return nil, scope{}, err
	}
	progress.report(Progress{Stage: Loading})
	m, chosen, err := loadScope(ctx, o, flags.Build)
	if err != nil {
		return nil, scope{}, err
	}
	progress.report(Progress{Stage: Building})
	runner, err := trial.Start(ctx, m, flags, chosen.packages)
	return runner, chosen, err
}

// examine runs every suite, and then looks into each suspect while nothing else runs.
// What it has found by the time of an error stands.
func examine(ctx context.Context, r *Result, runner *trial.Runner, progress *progress, suites []*suite) (found findings, err error) {
	surveys := xslices.Map(suites, func(s *suite) *survey { return &survey{suite: s} })
	err = takeSurveys(ctx, runner, progress, surveys)
	count(r, surveys)
	for _, t := range suspects(surveys) {
		verdict := Unfinished
		if err == nil {
			verdict, err = t.investigate(ctx, found.groups())
		}
		if found.add(t); verdict != blamed && t.harm == nil {
			r.Unexplained = append(r.Unexplained, t.unexplained(verdict))
		}
	}
	return found, err
}

// progress tells of one step at a time.
type progress struct {
	mu   sync.Mutex
	tell func(Progress)
	runs *atomic.Int64
}

func (p *progress) report(step Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.runs != nil {
		step.Runs = int(p.runs.Load())
	}
	if p.tell != nil {
		p.tell(step)
	}
}
