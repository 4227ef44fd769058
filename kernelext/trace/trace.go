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
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/plumbing/expected"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
	"github.com/slicelab/slicelab/kernelext/trace/internal/snippet"
	"github.com/slicelab/slicelab/kernelext/trace/internal/trial"
	"github.com/slicelab/slicelab/sim"
)

// The limits on a trace. Sizes are in bytes.
const (
	MaxSource      = snippet.MaxSource // of a string or a single file
	MaxInput       = program.MaxInput
	MaxOutput      = program.MaxOutput // on each of standard output and standard error
	MaxMemory      = program.MaxMemory
	MaxSteps       = probe.MaxSteps
	MaxGoroutines  = probe.MaxGoroutines // that are followed, besides the main one
	MaxRuns        = trial.MaxRuns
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
	// From is where the steps begin: a function, as "Add" or "Store.Add", or a line, as "12" or "store.go:12".
	From string
	// TestFlags are those of go test, such as "-run=TestX". With any, [RunFile] follows the tests of a package.
	TestFlags []string
}

func (o Options) config() (program.Config, error) {
	flags, err := load.SplitTestFlags(o.TestFlags)
	c := program.Config{Dir: o.Dir, BuildFlags: slices.Concat(o.BuildFlags, flags.Build)}
	if flags.Binary != nil {
		c.Test = &flags
	} else if err == nil && flags.Custom != nil {
		err = fmt.Errorf("%s is no flag of go build, such as -race or -tags=x, and no test is named with -run",
			flags.Custom[0])
	}
	return c, err
}

// CompileError is an error in code that does not compile, and several come joined.
// It has its Line, its Message, and that line's Code.
type CompileError = snippet.CompileError

// Run traces a whole program, or bare statements and declarations, whose
// standard imports it fills in. Code that does not compile gives a
// [*CompileError]. A panic or a limit is part of the result and not an error.
func Run(ctx context.Context, code string, o Options) (Result, error) {
	c, err := o.config()
	if err == nil && c.Test != nil {
		err = errors.New("a test is traced from the folder of its package")
	}
	if err != nil {
		return Result{}, err
	}
	return runSource(ctx, code, c, o)
}

func runSource(ctx context.Context, code string, c program.Config, o Options) (Result, error) {
	return runLoaded(ctx, o, func(ctx context.Context) (*program.Program, error) { return program.Load(ctx, code, c) })
}

func runLoaded(ctx context.Context, o Options, open func(context.Context) (*program.Program, error)) (Result, error) {
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, maxBuildTime+4*o.Timeout, errSlowBuild)
	defer cancel()
	p, err := open(ctx)
	if err != nil {
		return Result{}, err
	}
	defer p.Close()
	r, _, _, err := examine(ctx, p, o)
	return r, err
}

// examine runs a program plain and traced, and then with the cure of each suspect.
func examine(
	ctx context.Context,
	p *program.Program,
	o Options,
) (r Result, seen twoRuns, cases []*trial.Case, err error) {
	if r, err = describe(p, o); err != nil {
		return Result{}, seen, nil, err
	}
	input := &watchedReader{Reader: cmp.Or[io.Reader](o.Stdin, strings.NewReader(""))}
	x, err := p.NewRunner(input, o.Timeout, o.Verbatim)
	if err != nil {
		return Result{}, seen, nil, err
	}
	defer x.Close()
	if seen, err = observe(ctx, p, x, &r); err != nil {
		return Result{}, seen, nil, err
	}
	seen.conclude(&r, o.Verbatim)
	cases = trial.Cases(p.Code, seen.observations)
	base := trial.Baseline{Program: p, Runner: x, Binary: seen.plainBinary,
		Plain: seen.plain, Varies: r.Other != nil || r.Varies, Obstacle: obstacle(r, o)}
	base.Long, base.IsRight = slices.Contains(r.Gaps, string(probe.ManyRounds)), r.expect(seen.plain)
	if base.Concurrent = r.Concurrent(); !base.Concurrent && seen.traced.Stopped == "" && r.Source == sim.Measured {
		base.Others = []program.Run{seen.traced}
	}
	if err := trial.Try(ctx, base, cases); err != nil {
		return Result{}, seen, nil, err
	}
	asExpected := r.Expected != nil && base.IsRight == nil
	trial.Decide(p.Code, cases, seen.plain, asExpected)
	removeEffects(ctx, p, x, r, cases)
	trial.Decide(p.Code, cases, seen.plain, asExpected)
	r.NoInput = p.Code.Uses(readsInput) && !input.gave.Load()
	r.addVerdicts(p, cases)
	r.addFiles(p)
	r.Runs, r.Reached = x.Runs, x.Reached()
	r.word(seen.traced.Panic)
	return r, seen, cases, nil
}

// expect compares the plain run with what the user expects: the output in a last comment, or that a test passes.
// If it falls short, expect returns the test of a run that does not.
func (r *Result) expect(plain program.Run) (isRight func(program.Run) bool) {
	if !r.Test {
		r.Expected = expected.Find(r.Code)
	}
	isRight = func(run program.Run) bool { return !run.Failed() && (r.Test || r.Expected.Compare(run.Stdout) == nil) }
	if r.Expected != nil {
		r.Difference = r.Expected.Compare(r.Stdout)
	}
	if !r.Test && r.Expected == nil || isRight(plain) {
		return nil
	}
	return isRight
}

var readsInput = regexp.MustCompile(`^(os\.Stdin|fmt\.Scan\w*)$`)

// watchedReader knows whether it has given any bytes.
type watchedReader struct {
	io.Reader
	gave atomic.Bool
}

func (r *watchedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.gave.CompareAndSwap(false, n > 0)
	return n, err
}

func describe(p *program.Program, o Options) (r Result, err error) {
	if p.Snippet != nil && p.Snippet.Idle {
		return r, errors.New("the source has no func main and no statements to run")
	}
	toolchain := p.Module.Target
	r = Result{Source: sim.Measured, Toolchain: toolchain,
		Code: p.SourceOf(p.Code.File), File: p.NameOf(p.Code.File), Fetched: p.Fetched(),
		BuildFlags: o.BuildFlags, Test: p.IsTest(), From: o.From, UnfollowedCode: p.Unfollowed,
		Varies: trial.IsChancy(p.Code), Timeout: o.Timeout, Steps: []Step{}, Findings: []Finding{}}
	if p.InModule {
		r.Module = p.Module.Path
	}
	for _, kind := range bug.Kinds {
		if kind.Flag == "" || p.HasFlag(kind.Flag) {
			r.Checked = append(r.Checked, kind.Name)
		}
	}
	if r.Target, err = sim.ParseTarget(cmp.Or(o.Go, toolchain.Go).String(),
		cmp.Or(o.Arch, toolchain.Arch)); r.Target != toolchain {
		r.Source = sim.Simulated
	}
	return r, err
}

// obstacle says why running a cure is not allowed or could show nothing.
func obstacle(r Result, o Options) string {
	switch {
	case o.NoCures:
		return "off"
	case r.StoppedRun == "untraced" || r.StoppedRun == "both":
		return "stopped"
	case r.Source == sim.Simulated && r.Other != nil:
		return "replay"
	}
	return ""
}
