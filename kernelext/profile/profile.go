// Package profile finds what the appends of a module cost, says what to change,
// and proves that the change helps. It reads a heap profile beside the source.
// It runs the module's code with the caller's rights, and never edits a file.
package profile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/slicelab/slicelab/kernelext/profile/internal/advice"
	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/proof"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/internal/tally"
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
	p := &profiler{Options: o, trade: advice.Trade(o.Trade)}
	var saved *heap.Profile
	if o.From != "" {
		var err error
		if saved, err = heap.Read(o.From); err != nil {
			return report.Report{}, err
		}
	}
	if err := p.load(ctx); err != nil {
		return report.Report{}, err
	}
	defer p.work.RemoveCopy()
	var err error
	if saved != nil {
		err = p.read(saved)
	} else {
		err = p.measure(ctx)
	}
	if err == nil && o.Patch {
		p.Proof, err = proof.Prove(ctx, proof.Subject{Work: p.work, Index: p.index, Plans: p.plans, Total: p.Total,
			Baseline: p.baseline, Trade: p.trade, Rounds: cmp.Or(o.Rounds, DefaultRounds), Doing: p.doing})
		p.rank()
	}
	if err != nil {
		return report.Report{}, cmp.Or(context.Cause(ctx), err)
	}
	return p.report(), nil
}

type profiler struct {
	Options
	report.Report
	trade    advice.Trade
	index    *sliceindex.Index
	work     *workload.Workload // nil if only a saved profile is read
	baseline *workload.Run
	plans    []*advice.Plan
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
	if err := p.plan(saved, trust); errors.Is(err, sites.ErrForeign) {
		return fmt.Errorf("%s is not a profile of %s: %w", p.From, p.Module, err)
	}
	p.advise()
	return nil
}

func (p *profiler) measure(ctx context.Context) error {
	if p.Go != 0 || p.Arch != "" {
		return errors.New("a release or an architecture can be given only for a saved profile: a run is the toolchain's")
	}
	p.doing("profiling")
	run, err := p.work.Profile(ctx, nil)
	if p.baseline = &run; err != nil || run.Failure != nil {
		return cmp.Or(err, run.Failure)
	}
	p.Workload = p.work.Workload
	if err := p.plan(p.baseline.Profile, sites.Certain); err != nil {
		return err
	}
	err = p.count(ctx)
	p.advise()
	return err
}

func (p *profiler) plan(profile *heap.Profile, trust sites.Trust) error {
	reading, err := sites.Read(profile, p.index, p.Target, trust)
	if err != nil {
		return err
	}
	p.Rate, p.Target, p.Total, p.Notices = profile.Rate, reading.Target, reading.Total, reading.Notices
	p.plans = advice.Plans(reading)
	return nil
}

// mostCounted keeps the counters of all sites within [tally.Counters].
const mostCounted = 8000

// count runs the workload again for what a profile lacks: lengths, and slices
// that took no block of their own. If that cannot be built, advice does without.
func (p *profiler) count(ctx context.Context) error {
	plans := p.plans[:min(len(p.plans), mostCounted)]
	probes := advice.Probes(plans)
	if len(probes) == 0 {
		return nil
	}
	p.doing("counting lengths")
	// A test may fail only because noting a length allocates.
	if run, err := p.work.Profile(ctx, tally.Overlay(probes)); err == nil && len(run.Samples) > 0 {
		advice.Learn(plans, tally.Read(run.Profile), sites.Elements(run.Profile, p.index, p.Target))
	}
	return context.Cause(ctx)
}

func (p *profiler) advise() {
	for _, plan := range p.plans {
		plan.Advise(p.trade)
	}
	p.rank()
}

func (p *profiler) rank() {
	slices.SortStableFunc(p.plans, func(a, b *advice.Plan) int {
		return cmp.Or(cmp.Compare(p.trade.Weigh(b.Advice.Saves), p.trade.Weigh(a.Advice.Saves)),
			cmp.Compare(b.Advice.Saves.Allocations, a.Advice.Saves.Allocations), cmp.Compare(b.Bytes, a.Bytes))
	})
}

func (p *profiler) report() report.Report {
	r := p.Report
	r.Reached = p.work.Reached()
	r.Source, r.Sites = sim.Measured, []report.Site{}
	for _, plan := range p.plans {
		r.Sites = append(r.Sites, plan.Site.Site)
		r.Growth.Cost, r.Growth.ThrownAway = r.Growth.Plus(plan.Cost), r.Growth.ThrownAway+plan.ThrownAway
		r.Growth.Avoidable = r.Growth.Avoidable.Plus(plan.Advice.Saves)
	}
	r.Growth.Share = float64(r.Growth.Bytes) / float64(max(r.Total.Bytes, 1))
	return r
}
