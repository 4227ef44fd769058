package proof

import (
	"testing"

	"github.com/slicelab/slicelab/kernelext/profile/internal/advice"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

func TestOutputIsComparedWhereItIsSteady(t *testing.T) {
	runs := []string{"sum 7 in 3ms\ndone\n", "sum 7 in 4ms\ndone\n"}
	for patched, want := range map[string]bool{"sum 7 in 9ms\ndone\n": true, "sum 8 in 3ms\ndone\n": false,
		"sum 7 in 3ms\ndone \n": false, "sum 7 in 3ms\n": false, "sum\ndone\n": false} {
		if o, same := compareOutput(runs, patched); same != want || same && o != (report.Output{Lines: 2, Varying: 1}) {
			t.Errorf("%q: %+v, %v", patched, o, same)
		}
	}
	if o, _ := compareOutput([]string{"a\n", "a\nb\n"}, ""); !o.Uncompared {
		t.Errorf("got %+v", o)
	}
}

func TestManySmallChangesAreWorthTrying(t *testing.T) {
	for changes, want := range map[int]int{600: 600, 20: 0} {
		var plans []*advice.Plan
		for range changes {
			plans = append(plans, &advice.Plan{Site: &sites.Site{}})
			plans[len(plans)-1].Advice = report.Advice{Action: report.Reserve, Saves: report.Cost{Allocations: 1, Bytes: 1000}}
		}
		if got := worthy(plans, report.Cost{Allocations: 1000, Bytes: 1_000_000}); len(got) != want {
			t.Errorf("of %d changes that save 0.1%% each, %d are tried", changes, len(got))
		}
	}
}

func TestOnlyMoreThanChanceIsWorse(t *testing.T) {
	for name, c := range map[string]struct {
		before, after []float64
		want          bool
	}{
		"steady":                {[]float64{400, 400, 400, 400, 400, 400}, []float64{464, 464, 464, 464, 464, 464}, true},
		"a pool refilled early": {[]float64{9000, 400}, []float64{464, 464}, true},
		"a pool refilled twice": {[]float64{9000, 400, 400, 9000, 400, 400}, []float64{464, 464, 464, 464, 464, 464}, true},
		"random input":          {[]float64{473, 604, 495, 644, 599, 545}, []float64{580, 547, 708, 567, 608, 530}, false},
		"fails with the patch":  {[]float64{400, 400}, nil, true},
	} {
		if staysWorse(c.before, c.after) != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}
