// Package blame finds slice bugs in a module by trying their cures on its tests.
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

	"github.com/slicelab/slicelab/internal/gocode/load"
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
	Searching Stage = "searching"
	Proving   Stage = "proving"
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
	s := &session{progress: o.Progress, timeout: o.Timeout}
	defer s.close()
	if err := s.open(ctx, o); errors.Is(err, errTimeLimit) {
		return Result{}, fmt.Errorf("the time limit of %v ran out before the tests were built", o.Timeout)
	} else if err != nil {
		return Result{}, err
	}
	if err := s.examine(ctx); errors.Is(err, errTimeLimit) {
		s.StoppedAfter = o.Timeout.Seconds()
	} else if err != nil {
		return Result{}, err
	}
	return s.result(), nil
}

// session is one search of a module.
type session struct {
	builds
	flags    load.TestFlags
	timeout  time.Duration
	progress func(Progress)

	mu sync.Mutex // guards Result and progress while suites run side by side
	Result
	culprits []*culprit
}

func (s *session) open(ctx context.Context, o Options) (err error) {
	if s.flags, err = readFlags(o.TestFlags); err != nil {
		return err
	}
	if len(o.Packages) == 0 {
		o.Packages = []string{"./..."}
	}
	s.report(Progress{Stage: Loading})
	m, err := load.Packages(ctx, load.Config{
		Dir: o.Dir, Patterns: o.Packages, Tests: true, BuildFlags: s.flags.Build, Dependencies: o.Dependencies,
	})
	if err != nil {
		return err
	}
	s.Result = Result{
		Source: sim.Measured, Target: m.Target, Module: m.Path, Packages: len(m.Packages), Tested: len(m.Tested),
		Findings: []Finding{}, Unexplained: []Unexplained{},
	}
	s.report(Progress{Stage: Building})
	s.module, s.flags = m, m.WithGOFLAGS(s.flags)
	return s.build(ctx)
}

func (s *session) report(p Progress) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.Runs = s.Runs; s.progress != nil {
		s.progress(p)
	}
}

func (s *session) result() Result {
	for _, c := range s.culprits {
		s.Findings = append(s.Findings, c.Finding)
	}
	slices.SortStableFunc(s.Findings, func(a, b Finding) int {
		if a.Latent != b.Latent {
			return map[bool]int{true: 1, false: -1}[a.Latent]
		}
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	s.Sites, s.LeftAlone = len(s.sites), s.leftAlone
	s.Reached = s.copy.Reached(s.module.Root)
	return s.Result
}
