// Package blame finds slice bugs in a module by trying their fixes on its tests.
// It builds through an overlay and edits no file. The tests run many times, with
// the caller's rights, in a copy of the module.
package blame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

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
	// Patch asks for all the fixes as one diff, tested together.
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
	s := &session{options: o}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	if err := s.prepare(); errors.Is(err, errTimeLimit) {
		return Result{}, fmt.Errorf("the time limit of %v ran out before the tests were built", o.Timeout)
	} else if err != nil {
		return Result{}, err
	}
	defer s.Close()
	m := s.Module
	r := Result{
		Source: sim.Measured, Target: m.Target, Module: m.Path, Root: m.Root, Packages: len(m.Packages),
		Tested:   len(m.Tested),
		Findings: []Finding{}, Unexplained: []Unexplained{}, Since: s.since,
	}
	s.takeSurveys()
	s.count(&r)
	found := s.examine(&r)
	if o.Patch {
		r.Patch = s.patch(found.proven())
	}
	found.takePictures()
	if err := s.err(); errors.Is(err, errTimeLimit) {
		r.StoppedAfter = o.Timeout.Seconds()
	} else if err != nil {
		return Result{}, err
	}
	found.report(&r)
	r.Runs, r.Reached, r.LeftAlone = int(s.Runs.Load()), s.Reached(), s.LeftAlone
	return r, nil
}

// session is one search of a module. Its first error ends its context, and nothing runs after that.
// What has been found by then stands.
type session struct {
	*trial.Runner
	scope
	options Options
	suites  []*suite
	ctx     context.Context
	fail    context.CancelCauseFunc
	telling sync.Mutex
}

func (s *session) err() error { return context.Cause(s.ctx) }

// prepare loads the module and builds its tests as written.
func (s *session) prepare() error {
	flags, err := trial.ReadFlags(s.options.TestFlags)
	if err != nil {
		return err
	}
	s.tell(Progress{Stage: Loading})
	m, err := s.load(s.ctx, s.options, flags.Build)
	if err != nil {
		return err
	}
	for _, p := range s.packages {
		s.suites = append(s.suites, &suite{session: s, pkg: p, brokenBy: map[string][]string{}})
	}
	s.tell(Progress{Stage: Building})
	s.Runner, err = trial.Start(s.ctx, m, flags, s.packages)
	return err
}

// examine looks into each suspect, while nothing else runs.
func (s *session) examine(r *Result) (found findings) {
	for _, t := range s.suspects() {
		verdict := t.investigate(found)
		switch found.add(t); {
		case t.harm != nil && len(t.proofs) == 0:
			r.Notes = append(r.Notes, t.note()...)
		case verdict != blamed && t.harm == nil && !slices.ContainsFunc(r.Unexplained, t.isTest):
			r.Unexplained = append(r.Unexplained, t.unexplained(verdict))
		}
	}
	return found
}

func (s *session) tell(step Progress) {
	s.telling.Lock()
	defer s.telling.Unlock()
	if s.Runner != nil {
		step.Runs = int(s.Runs.Load())
	}
	if s.options.Progress != nil {
		s.options.Progress(step)
	}
}
