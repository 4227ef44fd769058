// Package trace runs Go code with the real toolchain and records what its slices
// do. The code runs twice, plain and instrumented, with the caller's rights.
package trace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/slicelab/slicelab/kernelext/inspect"
	"github.com/slicelab/slicelab/kernelext/trace/internal/probe"
	"github.com/slicelab/slicelab/sim"
)

// The limits on a trace. Sizes are in bytes.
const (
	MaxSource      = 64 << 10
	MaxOutput      = 128 << 10 // on each of standard output and standard error
	MaxMemory      = 1 << 30
	MaxSteps       = probe.MaxSteps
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
}

// Run traces a whole program, or bare statements and declarations, whose
// standard imports it fills in. Code that does not compile gives a
// [*CompileError]. A panic or a limit is part of the result and not an error.
func Run(ctx context.Context, code string, o Options) (Result, error) {
	p, err := prepare(code)
	if err != nil {
		return Result{}, err
	}
	if p.idle {
		return Result{}, errors.New("the source has no func main and no statements to run")
	}
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, maxBuildTime+o.Timeout, errSlowBuild)
	defer cancel()
	w, err := newWorkspace(ctx, p)
	if err != nil {
		return Result{}, err
	}
	defer w.remove()
	t := tracer{workspace: w, timeout: o.Timeout, Result: Result{Source: sim.Measured, Code: p.code, Steps: []Step{}, Findings: []Finding{}}}
	if t.Target, err = sim.ParseTarget(cmp.Or(o.Go, w.toolchain.Go).String(), cmp.Or(o.Arch, w.toolchain.Arch)); err != nil {
		return Result{}, err
	}
	if t.Target != w.toolchain {
		t.Source = sim.Simulated
		t.Notices = []string{fmt.Sprintf("This is a replay on %v, in which the program's own appends grow by the rules of %v. "+
			"All else, such as the size of an int, conversions and the standard library, is this machine's.", w.toolchain, t.Target)}
	}
	err = t.trace(ctx, p)
	return t.Result, err
}

type tracer struct {
	*workspace
	Result
	timeout time.Duration
	sites   []probe.Site
}

// both runs two functions at once.
func both(first, second func() error) error {
	var failed error
	var wg sync.WaitGroup
	wg.Go(func() { failed = second() })
	err := first()
	wg.Wait()
	return cmp.Or(err, failed)
}

func (t *tracer) trace(ctx context.Context, p *program) error {
	plain, exports, err := t.compile(ctx)
	if err != nil {
		return err
	}
	info, err := t.typeCheck(p, exports)
	if err != nil {
		return err
	}
	var plainRun, tracedRun run
	if err := both(
		func() (err error) {
			if _, err = t.build(ctx, "plain", plainFlags); err == nil {
				plainRun, err = t.execute(ctx, "plain", t.timeout, nil)
			}
			return err
		},
		func() (err error) {
			tracedRun, err = t.follow(ctx, findBuffers(findVariables(newSyntax(p, info)), plain, t.Target))
			return err
		},
	); err != nil {
		return err
	}
	t.conclude(plainRun, tracedRun)
	return nil
}

func (t *tracer) follow(ctx context.Context, b *buffers) (r run, err error) {
	source, plan := instrument(b, t.Source == sim.Simulated)
	t.sites = plan.Sites
	flags, profile := "-m", b.plain.inliningProfile()
	if len(b.plain.calls("moveSlice")) > 0 {
		flags += " -S"
	}
	if profile != "" {
		flags += " -pgoprofile=inlining.txt -d=pgoinlinebudget=1000000,pgoinlinecdfthreshold=100,pgodevirtualize=0"
	}
	if err := cmp.Or(t.write("traced/main.go", source), t.write("inlining.txt", profile)); err != nil {
		return run{}, err
	}
	reported, err := t.build(ctx, "traced", flags)
	if err != nil {
		return run{}, fmt.Errorf("the code compiles, but slicelab could not instrument it: %s", err.Error()) // not a CompileError of the user's
	}
	t.Notices = append(t.Notices, b.notices()...)
	l := listener{ctx: ctx, result: &t.Result, elems: map[string]sim.Elem{}}
	if lines := affectedLines(b.plain, parseReport(reported)); lines != nil && t.Source == sim.Measured {
		l.affected = true
		t.Notices = append(t.Notices, fmt.Sprintf("Small capacities made on line %s are affected by tracing: the compiler uses the stack otherwise there than in the untraced program.",
			strings.ReplaceAll(strings.Trim(fmt.Sprint(lines), "[]"), " ", ", ")))
	}
	events, eventsIn, err := os.Pipe()
	if err != nil {
		return run{}, err
	}
	answersOut, answers, err := os.Pipe()
	if err != nil {
		return run{}, errors.Join(err, events.Close(), eventsIn.Close())
	}
	err = both(func() (err error) {
		r, err = t.execute(ctx, "traced", t.timeout, []string{"GODEBUG=" + os.Getenv("GODEBUG") + ",gcshrinkstackoff=1"}, eventsIn, answersOut)
		return err
	}, func() error {
		return errors.Join(l.listen(plan, events, answers), events.Close(), answers.Close())
	})
	return r, err
}

func (t *tracer) conclude(plain, traced run) {
	shown, other := plain, traced
	if t.Source == sim.Simulated {
		shown, other = traced, plain
	}
	t.Output, t.Stopped = shown.Output, string(shown.stopped)
	if shown.stopped == "" && other.stopped != "" {
		t.Notices = append(t.Notices, fmt.Sprintf("The other of the two runs was stopped, so their outputs were not compared: %s.", other.stopped))
	}
	if shown.stopped == "" && other.stopped == "" && !shown.sameAs(other) {
		t.Other = &other.Output
	}
	if traced.stopped != "" {
		t.endWith("stopped", "Stopped here: "+string(traced.stopped)+".", traced)
	} else if traced.Panic != "" {
		t.endWith("panic", traced.Panic, traced)
	}
	for i := range t.Findings {
		t.Findings[i].Step = min(t.Findings[i].Step, len(t.Steps)-1)
	}
	slices.SortStableFunc(t.Findings, func(a, b Finding) int { return a.Step - b.Step })
}

// endWith makes the last step say how the program ended. Where the probe had no
// chance to record one, it repeats the step before.
func (t *tracer) endWith(kind, message string, traced run) {
	last := Step{Line: 1, Func: "init", Contents: inspect.Contents{Headers: []inspect.Header{}, Arrays: []inspect.Array{}}}
	if n := len(t.Steps); n > 0 {
		if last = t.Steps[n-1]; last.Kind == kind {
			t.Steps = t.Steps[:n-1]
		} else {
			last.Appends, last.Folded = nil, 0
			message += " The slices are shown as they were last seen."
		}
	}
	last.Kind, last.Message, last.Line = kind, message, cmp.Or(traced.panicLine, last.Line)
	// A deferred function may have run since the panic.
	if i := slices.IndexFunc(t.sites, func(s probe.Site) bool { return s.Line == last.Line }); i >= 0 && t.sites[i].Func != last.Func &&
		!slices.ContainsFunc(t.sites, func(s probe.Site) bool { return s.Line == last.Line && s.Func == last.Func }) {
		last.Func = t.sites[i].Func
	}
	last.Stdout, last.Stderr = int64(len(traced.Stdout)), int64(len(traced.Stderr))
	t.Steps = append(t.Steps, last)
}
