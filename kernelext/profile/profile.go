// Package profile finds what the slices and strings of a module cost, says what to
// change, and proves that the change helps. It reads a heap profile beside the
// source. It runs the module's code with the caller's rights, and never edits a file.
package profile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/kernelext/profile/internal/advice"
	"github.com/slicelab/slicelab/kernelext/profile/internal/compare"
	"github.com/slicelab/slicelab/kernelext/profile/internal/count"
	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/losses"
	"github.com/slicelab/slicelab/kernelext/profile/internal/proof"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/internal/workload"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// Options says what to profile. The zero value runs the tests of every package
// in and below the current folder.
type Options struct {
	Dir      string   // where to run the go command
	Packages []string // patterns, as for go test
	// Args are flags for go test, such as -bench=. With Program they are the program's arguments.
	Args    []string
	Program bool   // run the main package, even if there are tests
	From    string // read this heap profile instead of running anything
	// Go and Arch are those of the program that wrote From. By default they are
	// the toolchain's, unless the profile shows otherwise.
	Go   sim.Release
	Arch string
	// Live ranks the sites, and compares with Base, by bytes in use and not by bytes allocated.
	Live bool
	// ByAllocations ranks the sites by how often they allocate, and not by bytes.
	ByAllocations bool
	// Base is an earlier report or heap profile, for [report.Report.Comparison]. Budget may be nil.
	Base   string
	Budget *Budget
	// Patch asks for [report.Report.Proof]: the advice as a diff, built, tested and measured.
	Patch bool
	// Trade is how many bytes a change may add for each allocation that it saves.
	Trade int64
	// Rounds is how often a patch is timed: DefaultRounds if 0, and never if negative.
	Rounds int
	// Timeout limits each run. If it is 0, that is DefaultTimeout, or what go test's -timeout needs.
	Timeout time.Duration
	Stdin   io.Reader // for a program: every run gets the same input
	// Progress, if set, is told of each step in a few words.
	Progress func(step string)
}

// DefaultTimeout is the time limit on each run, as under go test.
const DefaultTimeout = 10 * time.Minute

// DefaultRounds is the fewest that give a median a 95% interval.
const DefaultRounds = 6

// Run profiles a module. Its errors are one line each.
func Run(ctx context.Context, o Options) (report.Report, error) {
	if o.Trade < 0 {
		return report.Report{}, fmt.Errorf("the trade is %d bytes per allocation: it cannot be negative", o.Trade)
	}
	if o.Timeout < 0 {
		return report.Report{}, fmt.Errorf("the time limit must be positive, not %v", o.Timeout)
	}
	p := &profiler{Options: o, trade: advice.Trade(o.Trade), probes: count.New()}
	earlier, err := readBase(o)
	if err != nil {
		return report.Report{}, err
	}
	var saved *heap.Profile
	if o.From != "" {
		if saved, err = heap.Read(o.From); err != nil {
			return report.Report{}, err
		}
	}
	if err := p.load(ctx); err != nil {
		return report.Report{}, err
	}
	r, err := p.run(ctx, saved, earlier)
	if err != nil {
		return report.Report{}, cmp.Or(context.Cause(ctx), err)
	}
	if p.work != nil {
		r.Reached = p.work.Reached
	}
	return r, nil
}

func (p *profiler) run(ctx context.Context, saved *heap.Profile, earlier base) (r report.Report, err error) {
	var before compare.Side
	if p.Base != "" {
		if before, err = p.side(earlier); err != nil {
			return r, err
		}
	}
	if saved != nil {
		err = p.read(saved)
	} else {
		err = p.measure(ctx)
	}
	if advice.Advise(p.plans, p.trade); err == nil && p.Patch {
		p.Proof, err = proof.Prove(ctx, proof.Subject{Work: p.work, Index: p.index, Plans: p.plans, Total: p.Total,
			Baseline: p.baseline, Trade: p.trade, Rounds: cmp.Or(p.Rounds, DefaultRounds), Doing: p.doing})
	}
	if err != nil {
		return r, err
	}
	p.losses.AskCompiler(ctx, p.module)
	if r = p.report(); p.Base != "" {
		r.Comparison = p.compare(r, before)
		err = p.allowForChance(ctx, r.Comparison)
	}
	return r, cmp.Or(err, context.Cause(ctx))
}

type profiler struct {
	Options
	report.Report
	trade    advice.Trade
	index    *sliceindex.Index
	work     *workload.Workload // nil if only a saved profile is read
	baseline *workload.Run
	plans    []*advice.Plan
	module   *load.Module
	profile  *heap.Profile // the one that is reported on
	probes   *count.Probes
	losses   *losses.Account
}

func (p *profiler) step(step string) {
	if p.Progress != nil {
		p.Progress(step)
	}
}

// doing reports a step, and its parts as they come.
func (p *profiler) doing(step string) {
	p.step(step)
	p.work.Step = func(part string) { p.step(step + ": " + part) }
}

func (p *profiler) read(saved *heap.Profile) (err error) {
	trust := sites.Assumed
	if p.Go != 0 || p.Arch != "" {
		trust = sites.Chosen
	}
	if p.Target, err = sim.ParseTarget(cmp.Or(p.Go, p.Target.Go).String(), cmp.Or(p.Arch, p.Target.Arch)); err != nil {
		return err
	}
	if len(saved.Samples) == 0 {
		return fmt.Errorf("%s has no samples: save it after the program has done some work", p.From)
	}
	p.Workload = report.Workload{Kind: report.Saved, File: p.From}
	if p.plan(saved, trust).Foreign {
		return p.foreign(p.From)
	}
	return nil
}

func (p *profiler) foreign(file string) error {
	return fmt.Errorf("%s is not a profile of %s: no function of these packages is in the profile", file, p.Module)
}

func (p *profiler) measure(ctx context.Context) error {
	if p.Go != 0 || p.Arch != "" {
		return errors.New("a release or an architecture can be given only for a saved profile: " +
			"a run is the toolchain's")
	}
	p.doing("profiling")
	run, err := p.work.Profile(ctx, nil)
	if p.baseline = &run; err != nil || run.Failure != nil {
		return cmp.Or(err, run.Failure)
	}
	p.Workload = p.work.Workload
	p.plan(run.Profile, sites.Certain)
	return p.count(ctx)
}

func (p *profiler) plan(profile *heap.Profile, trust sites.Trust) *sites.Reading {
	reading := sites.Read(profile, p.index, p.Target, trust)
	p.Rate, p.Target, p.Total, p.Notices = profile.Rate, reading.Target, reading.Total, reading.Notices
	p.profile, p.Kinds, p.InUse = profile, reading.Kinds, profile.InUse()
	p.plans, p.losses = advice.Plans(reading, p.probes), losses.New(reading, p.probes)
	return reading
}

// count runs the work again for the lengths, which a profile lacks. That run cannot give the costs,
// since its probes change what escapes. If it cannot be built, the ladders are inferred as for a saved profile.
func (p *profiler) count(ctx context.Context) error {
	if len(p.probes.Edits) == 0 {
		return nil
	}
	p.doing("counting lengths")
	if err := p.work.Count(ctx, p.probes); err != nil && ctx.Err() == nil {
		p.Notices = append(p.Notices, report.Notice{Kind: report.Uncounted, Error: err.Error()})
	}
	return context.Cause(ctx)
}
