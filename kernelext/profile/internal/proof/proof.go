// Package proof turns advice into a patch. Each change is the same program by
// construction; here it is built, measured and tested, and kept only if it helps.
package proof

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/advice"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/internal/workload"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// Subject is what a patch is made for.
type Subject struct {
	Work  *workload.Workload
	Index sliceindex.Index
	Plans []*advice.Plan
	Total report.Cost // of the profile that the plans come from
	// Baseline is the run of that profile, or nil if it was a saved one.
	Baseline *workload.Run
	Trade    advice.Trade
	Rounds   int // of timing
}

// prover tries changes until it has a set that passes together.
type prover struct {
	Subject
	proof      *report.Proof
	saved      bool
	before     sites.Lines
	kept       []*advice.Plan
	dependents workload.Folders
	outputs    []string // of the program without the patch
	// The tests run unpatched only once a failure has made that matter.
	testedUnpatched bool
}

// fault is why a set of changes is no good, though perhaps only one of them is to blame.
type fault struct {
	verdict report.Verdict
	test    string
}

func (f *fault) Error() string { return string(f.verdict) }

// Prove returns the patch, and notes in each plan's advice what became of it.
func Prove(ctx context.Context, s Subject) (*report.Proof, error) {
	v := prover{Subject: s, saved: s.Baseline == nil,
		proof: &report.Proof{Source: sim.Measured, Workload: s.Work.Workload, Tested: []string{}}}
	plans := worthy(s.Plans, s.Total)
	if len(plans) > 0 && v.saved {
		run, err := v.Work.Profile(ctx, "profiling", nil)
		if v.Baseline = &run; err != nil || run.Failure != nil {
			return nil, cmp.Or(err, run.Failure)
		}
	}
	if v.Baseline != nil {
		v.before = sites.Charge(v.Baseline.Profile, v.Index)
		v.proof.Before, v.proof.After = v.Baseline.Total(), v.Baseline.Total()
	}
	if plans = v.reached(plans); len(plans) == 0 {
		return v.proof, nil
	}
	var err error
	if v.dependents, err = v.Work.Dependents(ctx, files(plans)); err != nil {
		return nil, err
	}
	if err := v.admit(ctx, plans); err != nil || len(v.kept) == 0 {
		return v.proof, err
	}
	v.writeDiff()
	if v.Rounds > 0 {
		v.proof.Timings, err = v.Work.Time(ctx, edit.Written(edits(v.kept)...), v.Rounds)
	}
	return v.proof, err
}

func (v *prover) writeDiff() {
	root := v.Work.Module.Root
	if f := v.kept[0].Op.File; f.Rel != f.Name { // it is of a dependency, or of the standard library
		root = filepath.Clean(strings.TrimSuffix(f.Path, filepath.FromSlash(f.Rel)))
	}
	v.proof.Root = edit.Root(root, files(v.kept)...)
	v.proof.Changes, v.proof.Diff = len(v.kept), edit.Diff(v.proof.Root, edits(v.kept)...)
}

func files(plans []*advice.Plan) []*load.File {
	return xslices.Map(edits(plans), func(e edit.Edit) *load.File { return e.File })
}

func edits(plans []*advice.Plan) (all []edit.Edit) {
	for _, p := range plans {
		all = append(all, p.Edits...)
	}
	return all
}

// reached notes each site's cost in the unpatched run, and leaves out those that have none.
func (v *prover) reached(plans []*advice.Plan) []*advice.Plan {
	return slices.DeleteFunc(plans, func(p *advice.Plan) bool {
		trial := &report.Trial{Source: sim.Measured, Verdict: report.NotReached, Before: p.Advice.Before}
		if p.Advice.Trial = trial; v.saved {
			trial.Before = v.before.Sum(p.Touched)
		}
		return trial.Before.Allocations == 0
	})
}

// admit adds to the kept changes as many of these as pass with them, halving
// the set until the ones to blame stand alone.
func (v *prover) admit(ctx context.Context, plans []*advice.Plan) error {
	err := v.try(ctx, plans)
	switch failed, isFault := errors.AsType[*fault](err); {
	case !isFault:
		return err
	case len(plans) == 1:
		plans[0].Advice.Trial.Verdict, plans[0].Advice.Trial.Failed = failed.verdict, failed.test
		return nil
	}
	if err := v.admit(ctx, plans[:len(plans)/2]); err != nil {
		return err
	}
	return v.admit(ctx, plans[len(plans)/2:])
}
