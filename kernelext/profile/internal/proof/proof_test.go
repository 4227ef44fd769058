package proof

import (
	"testing"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/kernelext/profile/internal/advice"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/internal/workload"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

func TestOutputIsComparedWhereItIsSteady(t *testing.T) {
	runs := []string{"sum 7 in 3ms\ndone\n", "sum 7 in 4ms\ndone\n", "sum 7 in 5ms\ndone\n", "sum 7 in 3ms\ndone\n"}
	v := prover{Subject: Subject{Work: &workload.Workload{Workload: report.Workload{Kind: report.Program}}},
		outputs: runs}
	for patched, want := range map[string]bool{"sum 7 in 9ms\ndone\n": true, "sum 8 in 3ms\ndone\n": false,
		"sum 7 in 3ms\ndone \n": false, "sum 7 in 3ms\n": false, "sum\ndone\n": false} {
		if o, err := v.sameOutput(t.Context(), patched); (err == nil) != want ||
			want && *o != (report.Output{Lines: 2, Varying: 1}) {
			t.Errorf("%q: %+v, %v", patched, o, err)
		}
	}
	if o := compared([]string{"a\n", "a\nb\n"}); !o.Uncompared {
		t.Errorf("got %+v", o)
	}
}

func TestManySmallChangesAreWorthTrying(t *testing.T) {
	for changes, want := range map[int]int{600: 600, 20: 0} {
		var plans []*advice.Plan
		for range changes {
			plans = append(plans, &advice.Plan{Site: &sites.Site{}, Edits: make([]edit.Edit, 1)})
			plans[len(plans)-1].Advice = report.Advice{Action: report.Reserve,
				Saves: report.Cost{Allocations: 1, Bytes: 1000}}
		}
		if got := worthy(plans, report.Cost{Allocations: 1000, Bytes: 1_000_000}); len(got) != want {
			t.Errorf("of %d changes that save 0.1%% each, %d are tried", changes, len(got))
		}
	}
}
