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

// try keeps the changes if, with those kept so far, each helps and nothing gets worse. Otherwise it returns a [*fault].
func (v *prover) try(ctx context.Context, plans []*advice.Plan) error {
	all := slices.Concat(v.kept, plans)
	run, err := v.Work.Profile(ctx, "measuring the patch", edits(all))
	if err != nil {
		return asFault(err)
	}
	if run.Failure == nil && !v.helps(plans, run) {
		return &fault{verdict: report.NoHelp}
	}
	checked, err := v.test(ctx, edit.Written(edits(all)...))
	if err != nil || run.Failure != nil {
		return cmp.Or(err, error(&fault{verdict: report.BreaksTest}))
	}
	output, err := v.sameOutput(ctx, run.Output)
	if err != nil {
		return err
	}
	for _, p := range plans {
		p.Advice.Trial.Verdict = report.Proven
	}
	v.kept, v.proof.After, v.proof.Output = all, run.Total(), output
	v.proof.Tested, v.proof.Tests = append([]string{}, checked.Packages...), checked.Tests
	return nil
}

func asFault(err error) error {
	if _, ok := errors.AsType[*load.BuildError](err); ok {
		return &fault{verdict: report.BreaksBuild}
	}
	return err
}

// helps notes what each site costs when patched, and reports whether that is less, and the whole no more.
func (v *prover) helps(plans []*advice.Plan, run workload.Run) bool {
	noise := v.proof.After.Bytes/1000 + 4096 // the runtime's and the testing package's own allocations vary
	after, all := sites.Charge(run.Profile, v.Index), v.Trade.Weigh(run.Total().Minus(v.proof.After)) <= noise
	for _, p := range plans {
		saving := v.before.Sum(p.Touched).Minus(after.Sum(p.Touched))
		p.Advice.Trial.After, all = p.Advice.Trial.Before.Minus(saving), all && v.Trade.Helps(saving)
	}
	return all
}

// test runs the tests on the very text that the diff gives.
func (v *prover) test(ctx context.Context, written map[string][]byte) (workload.Checked, error) {
	v.Work.Progress("testing the patch")
	checked, err := v.Work.Check(ctx, written, v.dependents)
	if err == nil && len(checked.Failing) > 0 && !v.testedUnpatched {
		v.Work.Progress("testing without the patch")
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
