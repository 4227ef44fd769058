package proof

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/advice"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Each benchmark runs a few times. One that then seems worse runs more, in some rounds.
const fewTimes, manyTimes, mostRounds = 3, 20, 6

func isGuess(p *advice.Plan) bool { return p.Guess }

// supported leaves out the capacities that are fitted to the input, unless there are other
// benchmarks to try them on. Their sites may get another change.
func (v *prover) supported(ctx context.Context, plans []*advice.Plan) (_ []*advice.Plan, err error) {
	if !slices.ContainsFunc(plans, isGuess) {
		return plans, nil
	}
	v.Doing("measuring the other benchmarks")
	if v.others, err = v.Work.Benchmarks(ctx, nil, v.dependents, ".", fewTimes); err != nil {
		return nil, err
	}
	maps.DeleteFunc(v.others, func(name string, _ float64) bool { return slices.Contains(v.Baseline.Benchmarks, name) })
	return v.reached(slices.DeleteFunc(plans, func(p *advice.Plan) bool {
		if len(v.others) > 0 || p.Advice.Action != report.StartAt || p.Retreat(v.Trade) {
			return false
		}
		p.Advice.Trial.Verdict = report.Fitted
		return true
	})), nil
}

// noneWorse returns how many other benchmarks were measured with the patch, or a
// [*fault] if one allocates more. Only a guess can have that effect.
func (v *prover) noneWorse(ctx context.Context, plans []*advice.Plan, written map[string][]byte) (int, error) {
	if len(v.others) == 0 || !slices.ContainsFunc(plans, isGuess) {
		return 0, nil
	}
	v.Doing("measuring the other benchmarks with the patch")
	after, err := v.Work.Benchmarks(ctx, written, v.dependents, ".", fewTimes)
	if err != nil {
		return 0, err
	}
	for _, name := range slices.Sorted(maps.Keys(v.others)) {
		if bytes, measured := after[name]; measured && !exceeds(bytes, v.others[name]) {
			continue
		}
		if confirmed, err := v.confirm(ctx, written, name); confirmed || err != nil {
			return 0, cmp.Or(err, error(&fault{report.CostsElsewhere, name}))
		}
	}
	return len(v.others), nil
}

// confirm runs a benchmark that seems worse for more rounds.
func (v *prover) confirm(ctx context.Context, written map[string][]byte, name string) (bool, error) {
	pkg, benchmark, _ := strings.Cut(name, " ")
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(benchmark), "/", "$/^") + "$"
	var rounds [2][]float64
	for round := range mostRounds {
		for side, files := range []map[string][]byte{nil, written} {
			got, err := v.Work.Benchmarks(ctx, files, []string{pkg}, pattern, manyTimes)
			if err != nil {
				return false, err
			}
			if bytes, measured := got[name]; measured {
				rounds[side] = append(rounds[side], bytes)
			}
		}
		if round > 0 && !staysWorse(rounds[0], rounds[1]) {
			return false, nil
		}
	}
	return true, nil
}

// staysWorse compares the best rounds, since a pool that is refilled by chance only ever adds bytes.
// Random input can make one round the best by luck, so in the end the median stands for those without the patch.
func staysWorse(before, after []float64) bool {
	rank := 0
	if len(before) == mostRounds {
		rank = mostRounds / 2
	}
	return before == nil || after == nil || exceeds(slices.Min(after), slices.Sorted(slices.Values(before))[rank])
}

// exceeds allows for 1% and a block of noise.
func exceeds(after, before float64) bool { return after > 1.01*before+16 }
