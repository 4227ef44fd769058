// Package trace runs Go code with the real toolchain, records what its slices do,
// and names the bugs among that. The code runs with the caller's rights: once
// plain, once instrumented, and again for each cure that is tried.
package trace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/kernelext/inspect"
	"github.com/slicelab/slicelab/sim"
)

// The limits on a trace. Sizes are in bytes.
const (
	MaxSource      = 64 << 10
	MaxInput       = 64 << 20
	MaxOutput      = 128 << 10 // on each of standard output and standard error
	MaxMemory      = 1 << 30
	MaxSteps       = probe.MaxSteps
	MaxRuns        = 30
	DefaultTimeout = 10 * time.Second
	maxBuildTime   = 5 * time.Minute // enough for an empty build cache
)

var errSlowBuild = fmt.Errorf("the build took longer than the limit of %v", maxBuildTime)

// Options adjusts a trace. The zero value traces on the toolchain that is on PATH.
type Options struct {
	// If Go or Arch differs from the toolchain's, appends grow by that target's rules.
	Go      sim.Release
	Arch    string
	Timeout time.Duration // for each run; DefaultTimeout if zero
	// Dir is a folder in the module whose packages and versions the code uses. If
	// it is empty or in no module, imports are fetched at their latest versions.
	Dir        string
	BuildFlags []string  // for the go command, each as one word: "-race", "-gcflags=-N"
	Stdin      io.Reader // every run gets the same input
	NoCures    bool      // the program then runs just twice
	// Verbatim gives what a terminal would show: Stdout has both streams in their order,
	// and Other is set even if the runs differ only in an address or a time of day.
	Verbatim bool

	env     []string // added to that of the go command
	file    string   // the one that the code was read from; it may need the others of its package
	workDir string   // it runs in a copy of this folder, or else in an empty one
}

// Run traces a whole program, or bare statements and declarations, whose
// standard imports it fills in. Code that does not compile gives a
// [*CompileError]. A panic or a limit is part of the result and not an error.
func Run(ctx context.Context, code string, o Options) (Result, error) {
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, maxBuildTime+4*o.Timeout, errSlowBuild)
	defer cancel()
	w, err := loadWorkspace(ctx, code, o)
	if err != nil {
		return Result{}, err
	}
	defer w.remove()
	if w.idle {
		return Result{}, errors.New("the source has no func main and no statements to run")
	}
	t := &tracer{workspace: w}
	if t.runner, err = w.newRunner(o); err != nil {
		return Result{}, err
	}
	defer t.shared.Copy.Close()
	if t.result, err = w.describe(o); err != nil {
		return Result{}, err
	}
	if err := t.trace(ctx); err != nil {
		return Result{}, err
	}
	if err := t.judge(ctx, o.NoCures); err != nil {
		return Result{}, err
	}
	t.result.Runs, t.result.Reached = t.runs, t.shared.Copy.Reached(o.workDir)
	t.placeFindings()
	t.result.word(t.traced.Panic)
	return t.result, nil
}

func (w *workspace) describe(o Options) (r Result, err error) {
	r = Result{Source: sim.Measured, Toolchain: w.Target, Code: w.code, Fetched: w.fetched(), BuildFlags: o.BuildFlags,
		Varies: isChancy(w.main), Timeout: o.Timeout, Steps: []Step{}, Findings: []Finding{}}
	if w.inModule {
		r.Module = w.Path
	}
	for _, c := range bug.Kinds {
		r.Checked = append(r.Checked, c.Name)
	}
	if r.Target, err = sim.ParseTarget(cmp.Or(o.Go, w.Target.Go).String(), cmp.Or(o.Arch, w.Target.Arch)); r.Target != w.Target {
		r.Source = sim.Simulated
	}
	return r, err
}

type tracer struct {
	*workspace
	*runner
	result        Result
	plainBinary   string
	plain, traced run
	instrumented  *instrumenter
	sightings     []bug.Sighting
}

// trace builds the two programs side by side. They run one after the other, since they may share files and ports.
func (t *tracer) trace(ctx context.Context) error {
	var tracedBinary string
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		if t.plainBinary, _, err = t.build(groupCtx, nil, reportFlags); err == nil {
			t.plain, err = t.execute(groupCtx, job{binary: t.plainBinary})
		}
		return err
	})
	group.Go(func() (err error) {
		tracedBinary, err = t.buildTraced(groupCtx)
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	if err := t.follow(ctx, tracedBinary); err != nil {
		return err
	}
	t.conclude()
	return nil
}

func (t *tracer) follow(ctx context.Context, binary string) error {
	events, eventsIn, err := os.Pipe()
	if err != nil {
		return err
	}
	answersOut, answers, err := os.Pipe()
	if err != nil {
		return errors.Join(err, events.Close(), eventsIn.Close())
	}
	var group errgroup.Group
	group.Go(func() (err error) {
		t.traced, err = t.execute(ctx, job{binary: binary, debug: "gcshrinkstackoff=1", files: []*os.File{eventsIn, answersOut}})
		return err
	})
	l := listener{tracer: t, elems: map[string]sim.Elem{}, known: map[[3]int]int{}}
	return errors.Join(l.listen(ctx, events, answers), events.Close(), answers.Close(), group.Wait())
}

func (t *tracer) conclude() {
	r, shown, other := &t.result, t.plain, t.traced
	if r.Source == sim.Simulated {
		shown, other = t.traced, t.plain
	}
	r.Output, r.Limit = shown.Output, string(cmp.Or(shown.stopped, other.stopped))
	switch {
	case t.plain.stopped != "" && t.traced.stopped != "":
		r.StoppedRun = "both"
	case t.plain.stopped != "":
		r.StoppedRun = "untraced"
	case t.traced.stopped != "":
		r.StoppedRun = "traced"
	case shown.masked() != other.masked(), t.shared.OneStream && shown.Stdout+shown.Panic != other.Stdout+other.Panic:
		r.Other = &other.Output
	}
	if t.traced.stopped != "" {
		t.endWith("stopped")
	} else if t.traced.Panic != "" {
		t.endWith("panic")
	}
}

// endWith makes the last step say how the program ended. Where the probe had no
// chance to record one, it repeats the step before.
func (t *tracer) endWith(kind string) {
	r, last := &t.result, Step{Line: 1, Func: "init", Contents: inspect.Contents{Headers: []inspect.Header{}, Arrays: []inspect.Array{}}}
	if n := len(r.Steps); n > 0 {
		if last = r.Steps[n-1]; last.Kind == kind {
			r.Steps = r.Steps[:n-1]
		} else {
			last.Appends, last.Folded, last.Uncounted, last.Stale = nil, 0, false, true
		}
	}
	last.Kind, last.Line = kind, cmp.Or(t.traced.PanicLine, last.Line)
	// A deferred function may have run since the panic.
	sites := slices.DeleteFunc(slices.Clone(t.instrumented.plan.Sites), func(s probe.Site) bool { return s.Line != last.Line })
	if len(sites) > 0 && !slices.ContainsFunc(sites, func(s probe.Site) bool { return s.Func == last.Func }) {
		last.Func = sites[0].Func
	}
	last.Stdout, last.Stderr = int64(len(t.traced.Stdout)), int64(len(t.traced.Stderr))
	r.Steps = append(r.Steps, last)
}

// placeFindings drops the steps within statements that nothing points at, and puts the findings in order.
func (t *tracer) placeFindings() {
	r := &t.result
	wanted := map[int]bool{}
	r.eachFinding(func(f *Finding) { wanted[f.Step] = true })
	for i, step := range slices.Backward(r.Steps) {
		if step.Kind == "append" && !wanted[i] {
			r.Steps = slices.Delete(r.Steps, i, i+1)
			r.eachFinding(func(f *Finding) {
				if f.Step > i {
					f.Step--
				}
			})
		}
	}
	ended := slices.ContainsFunc(r.Gaps, func(gap string) bool { return probe.Gap(gap).Ends() })
	r.eachFinding(func(f *Finding) {
		f.AfterSteps = ended && f.Step >= len(r.Steps)
		f.Step = max(0, min(f.Step, len(r.Steps)-1))
	})
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return a.Step - b.Step })
}
