package proof

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/kernelext/profile/internal/advice"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/internal/workload"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// try keeps the changes if, with those kept so far, each helps and nothing gets
// worse. Otherwise it returns those that do not help, or a [*fault].
func (v *prover) try(ctx context.Context, plans []*advice.Plan) (useless []*advice.Plan, err error) {
	all := slices.Concat(v.kept, plans)
	v.Doing("measuring the patch")
	run, err := v.Work.Profile(ctx, edits(all))
	if err != nil {
		return nil, asFault(err)
	}
	written := edit.Written(edits(all)...)
	if run.Failure != nil {
		_, err := v.test(ctx, written)
		return nil, cmp.Or(err, error(&fault{verdict: report.BreaksTest}))
	}
	if useless = v.judge(plans, sites.Charge(run.Profile, v.Index)); len(useless) > 0 {
		return useless, nil
	}
	noise := v.proof.After.Bytes/1000 + 4096 // the runtime's and the testing package's own allocations vary
	if v.Trade.Weigh(run.Total()) > min(v.Trade.Weigh(v.proof.After), v.Trade.Weigh(v.proof.Before))+noise {
		return nil, &fault{verdict: report.NoHelp}
	}
	output, err := v.sameOutput(ctx, run.Output)
	if err != nil {
		return nil, err
	}
	checked, err := v.test(ctx, written)
	if err != nil {
		return nil, err
	}
	for _, p := range plans {
		p.Advice.Trial.Verdict = report.Proven
	}
	v.kept, v.proof.After, v.proof.Output = all, run.Total(), output
	v.proof.Tested, v.proof.Tests = append([]string{}, checked.Packages...), checked.Tests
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
		if trial.After = trial.Before.Minus(saving); !v.Trade.Helps(saving) {
			trial.Verdict, useless = report.NoHelp, append(useless, p)
		}
	}
	return useless
}

// test runs the tests on the very text that the diff gives.
func (v *prover) test(ctx context.Context, written map[string][]byte) (workload.Checked, error) {
	v.Doing("testing the patch")
	checked, err := v.Work.Check(ctx, written, v.dependents)
	if err == nil && len(checked.Failing) > 0 && !v.testedUnpatched {
		v.Doing("testing without the patch")
		var unpatched workload.Checked
		unpatched, err = v.Work.Check(ctx, nil, v.dependents)
		v.proof.AlreadyFailing, v.testedUnpatched = unpatched.Failing, true
	}
	for _, test := range checked.Failing {
		if err == nil && !slices.Contains(v.proof.AlreadyFailing, test) {
			return checked, &fault{report.BreaksTest, test}
		}
	}
	return checked, asFault(err)
}
