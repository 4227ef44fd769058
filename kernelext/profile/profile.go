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
	if o.Progress == nil {
		o.Progress = func(string) {}
	}
	p := &profiler{Options: o, trade: advice.Trade(o.Trade), probes: count.New()}
	steps := []func(context.Context) error{p.check, p.readBase, p.load, p.matchBase, p.findSites, p.advise, p.compare}
	for _, step := range steps {
		if err := step(ctx); err != nil || ctx.Err() != nil {
			return report.Report{}, cmp.Or(context.Cause(ctx), err)
		}
	}
	if p.work != nil {
		p.Reached = p.work.Reached
	}
	return p.Report, nil
}

type profiler struct {
	Options
	*sites.Reading
	trade    advice.Trade
	saved    *heap.Profile // of From
	before   compare.Side  // of Base
	baseHeap *heap.Profile // if Base is one
	module   *load.Module
	name     string // of the module that is profiled, which may be a dependency
	index    sliceindex.Index
	work     *workload.Workload // nil if only a saved profile is read
	baseline *workload.Run
	plans    []*advice.Plan
	probes   *count.Probes
	losses   losses.Account
}

// check refuses options that make no sense, and a file that is no heap profile, before anything is built.
func (p *profiler) check(context.Context) (err error) {
	switch {
	case p.Trade < 0:
		return fmt.Errorf("the trade is %d bytes per allocation: it cannot be negative", p.Trade)
	case p.Timeout < 0:
		return fmt.Errorf("the time limit must be positive, not %v", p.Timeout)
	case p.Budget != nil && p.Base == "":
		return errors.New("a budget needs an earlier report or heap profile as its base")
	case p.From != "":
		p.saved, err = heap.Read(p.From)
	case p.Go != 0 || p.Arch != "":
		return errors.New("a release or an architecture can be given only for a saved profile: " +
			"a run is the toolchain's")
	}
	return err
}

func (p *profiler) findSites(ctx context.Context) error {
	if p.saved != nil {
		return p.read()
	}
	run, err := p.work.Profile(ctx, "profiling", nil)
	if p.baseline = &run; err != nil || run.Failure != nil {
		return cmp.Or(err, run.Failure)
	}
	p.plan(sites.Read(run.Profile, p.index, p.module.Target, sites.Certain), p.work.Workload)
	if len(p.probes.Edits) == 0 {
		return nil
	}
	// The work runs again for the lengths, which a profile lacks. That run cannot give the costs, since
	// its probes change what escapes. If it cannot be built, the ladders are inferred as for a saved profile.
	if err := p.work.Count(ctx, p.probes); err != nil {
		p.Notices = append(p.Notices, report.Notice{Kind: report.Uncounted, Error: err.Error()})
	}
	return nil
}

func (p *profiler) read() error {
	trust, host := sites.Assumed, p.module.Target
	if p.Go != 0 || p.Arch != "" {
		trust = sites.Chosen
	}
	target, err := sim.ParseTarget(cmp.Or(p.Go, host.Go).String(), cmp.Or(p.Arch, host.Arch))
	if err != nil {
		return err
	}
	if len(p.saved.Samples) == 0 {
		return fmt.Errorf("%s has no samples: save it after the program has done some work", p.From)
	}
	p.plan(sites.Read(p.saved, p.index, target, trust), report.Workload{Kind: report.Saved, File: p.From})
	return p.refuseForeign(p.Reading, p.From)
}

func (p *profiler) refuseForeign(r *sites.Reading, file string) error {
	if r.Foreign {
		return fmt.Errorf("%s is not a profile of %s: no function of these packages is in the profile", file, p.name)
	}
	return nil
}

func (p *profiler) plan(r *sites.Reading, of report.Workload) {
	r.Module, r.Workload, r.Live, r.ByAllocations = p.name, of, p.Live, p.ByAllocations
	p.Reading, p.plans, p.losses = r, advice.Plans(r, p.probes), losses.New(r, p.probes)
}

func (p *profiler) advise(ctx context.Context) (err error) {
	advice.Advise(p.plans, p.trade)
	if p.Patch {
		p.Proof, err = proof.Prove(ctx, proof.Subject{Work: p.work, Index: p.index, Plans: p.plans, Total: p.Total,
			Baseline: p.baseline, Trade: p.trade, Rounds: cmp.Or(p.Rounds, DefaultRounds)})
	}
	if err == nil {
		p.losses.Settle(ctx, p.module)
		p.summarize()
	}
	return err
}
