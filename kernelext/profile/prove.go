package profile

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/kernelext/profile/internal/advice"
	"github.com/slicelab/slicelab/kernelext/profile/internal/patch"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/internal/workload"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// A change goes into a patch if it saves one part in this many of the whole
// program's bytes or allocations.
const worthALine = 200

// prover tries changes until it has a set that passes together.
type prover struct {
	*profiler
	proof  *report.Proof
	before sites.Lines
	kept   []*advice.Plan
	// The tests run unpatched only once a failure has made that matter.
	testedUnpatched bool
}

// fault is why a set of changes is no good, though perhaps only one of them is to blame.
type fault struct {
	verdict report.Verdict
	test    string
}

func (f *fault) Error() string { return string(f.verdict) }

func (p *profiler) prove(ctx context.Context) (*report.Proof, error) {
	v := prover{profiler: p, proof: &report.Proof{Source: sim.Measured, Workload: p.work.Workload, Tested: []string{}}}
	worthy := v.worthy()
	if len(worthy) > 0 && p.baseline == nil {
		if err := p.runBaseline(ctx); err != nil {
			return nil, err
		}
	}
	if p.baseline != nil {
		v.before, v.proof.Before, v.proof.After = sites.Charge(p.baseline.Profile, p.index), p.baseline.Total(), p.baseline.Total()
	}
	if worthy = v.reached(worthy); len(worthy) == 0 {
		return v.proof, nil
	}
	var err error
	if v.proof.Tested, err = p.work.Dependents(ctx, slices.Collect(maps.Keys(patch.InPlace(edits(worthy))))); err != nil {
		return nil, err
	}
	if err := v.admit(ctx, worthy); err != nil {
		return nil, err
	}
	v.proof.Changes, v.proof.Diff = len(v.kept), patch.Diff(edits(v.kept))
	if rounds := cmp.Or(p.Rounds, DefaultRounds); rounds > 0 && len(v.kept) > 0 {
		p.doing("timing")
		v.proof.Timings, err = p.work.Time(ctx, patch.Written(edits(v.kept)), rounds)
	}
	return v.proof, err
}

func edits(plans []*advice.Plan) (all []patch.Edit) {
	for _, p := range plans {
		all = append(all, p.Edits...)
	}
	return all
}

func (v *prover) worthy() (plans []*advice.Plan) {
	for _, p := range v.plans {
		if p.Advice.Action == report.Leave {
			continue
		}
		p.Advice.Trial = &report.Trial{Source: sim.Measured, Verdict: report.TooSmall}
		if s := p.Advice.Saves; s.Bytes*worthALine >= v.Total.Bytes || s.Allocations*worthALine >= v.Total.Allocations {
			plans = append(plans, p)
		}
	}
	return plans
}

// reached notes each site's cost in the unpatched run, and leaves out those that have none.
func (v *prover) reached(plans []*advice.Plan) []*advice.Plan {
	return slices.DeleteFunc(plans, func(p *advice.Plan) bool {
		trial := p.Advice.Trial
		if trial.Before = p.Advice.Before; v.From != "" {
			trial.Before = v.before.Sum(p.Touched)
		}
		trial.Verdict = report.NotReached
		return trial.Before.Allocations == 0
	})
}

// admit adds to the kept changes as many of these as pass with them, halving
// the set until the ones to blame stand alone.
func (v *prover) admit(ctx context.Context, plans []*advice.Plan) error {
	if len(plans) == 0 {
		return nil
	}
	useless, err := v.try(ctx, plans)
	var failed *fault
	switch {
	case err == nil && len(useless) > 0:
		return v.admit(ctx, slices.DeleteFunc(slices.Clone(plans), func(p *advice.Plan) bool { return slices.Contains(useless, p) }))
	case !errors.As(err, &failed):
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

// try keeps the changes if, with those kept so far, each helps and no test
// breaks. Otherwise it returns those that do not help, or a [*fault].
func (v *prover) try(ctx context.Context, plans []*advice.Plan) (useless []*advice.Plan, err error) {
	all := slices.Concat(v.kept, plans)
	v.doing("measuring the patch")
	run, err := v.work.Profile(ctx, patch.InPlace(edits(all)))
	if err != nil {
		return nil, asFault(err)
	}
	if run.Failure != nil {
		return nil, cmp.Or(v.test(ctx, all), error(&fault{verdict: report.BreaksTest}))
	}
	if useless = v.judge(plans, sites.Charge(run.Profile, v.index)); len(useless) > 0 {
		return useless, nil
	}
	noise := v.proof.After.Bytes/1000 + 4096 // the runtime's and the testing package's own allocations vary
	if v.trade.Weigh(run.Total()) > min(v.trade.Weigh(v.proof.After), v.trade.Weigh(v.proof.Before))+noise {
		return nil, &fault{verdict: report.NoHelp}
	}
	if err := v.sameOutput(ctx, run); err != nil {
		return nil, err
	}
	if err := v.test(ctx, all); err != nil {
		return nil, err
	}
	for _, p := range plans {
		p.Advice.Trial.Verdict = report.Proven
	}
	v.kept, v.proof.After = all, run.Total()
	return nil, nil
}

func asFault(err error) error {
	if build := (*load.BuildError)(nil); errors.As(err, &build) {
		return &fault{verdict: report.BreaksBuild}
	}
	return err
}

// judge notes what each site costs when patched. Whatever else its lines
// allocate is the same in both runs.
func (v *prover) judge(plans []*advice.Plan, after sites.Lines) (useless []*advice.Plan) {
	for _, p := range plans {
		saving, trial := v.before.Sum(p.Touched).Minus(after.Sum(p.Touched)), p.Advice.Trial
		if v.From == "" {
			saving = saving.Plus(p.Jitter(after))
		}
		if trial.After = trial.Before.Minus(saving); !v.trade.Helps(saving) {
			trial.Verdict, useless = report.NoHelp, append(useless, p)
		}
	}
	return useless
}

// sameOutput holds a program to what it printed unpatched, if it always prints that.
func (v *prover) sameOutput(ctx context.Context, run workload.Run) error {
	if v.work.Kind != report.Program || run.Output == v.baseline.Output {
		return nil
	}
	v.doing("running the program again")
	again, err := v.work.Profile(ctx, map[string][]byte{})
	if err == nil && again.Output == v.baseline.Output {
		return &fault{verdict: report.ChangesOutput}
	}
	return err
}

// test runs the tests on the very text that the diff gives.
func (v *prover) test(ctx context.Context, plans []*advice.Plan) error {
	v.doing("testing the patch")
	failing, err := v.work.Failing(ctx, patch.Written(edits(plans)), v.proof.Tested)
	if err == nil && len(failing) > 0 && !v.testedUnpatched {
		v.doing("testing without the patch")
		v.proof.AlreadyFailing, err = v.work.Failing(ctx, nil, v.proof.Tested)
		v.testedUnpatched = true
	}
	for _, test := range failing {
		if err == nil && !slices.Contains(v.proof.AlreadyFailing, test) {
			return &fault{report.BreaksTest, test}
		}
	}
	return asFault(err)
}
