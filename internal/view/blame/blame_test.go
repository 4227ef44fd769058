package blame

import (
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/kernelext/blame"
	"github.com/slicelab/slicelab/sim"
)

func clean() blame.Result {
	return blame.Result{Source: sim.Measured, Target: viewtest.Host, Module: "m", Packages: 2, Tested: 2, Passed: 3, Sites: 9, Grown: 2, Runs: 4}
}

func TestACleanVerdictSaysWhatWasChecked(t *testing.T) {
	r := clean()
	viewtest.Ask(t, Picture(), r).Says("no finding in m", "3 tests passed and 0 failed", "the 2 appends", "and still passed").HasFacts(`"findings":[]`)
	r.Passed = 0
	viewtest.Ask(t, Picture(), r).Says("Nothing was checked: no test ran")
	r.StoppedAfter = 90
	viewtest.Ask(t, Picture(), r).Says("The time limit of 1m30s")
	r.Tested = 0
	viewtest.Ask(t, Picture(), r).Says("no test files in 2 packages")
}

func TestEveryKindHasItsReason(t *testing.T) {
	for _, kind := range []cure.Kind{
		cure.Append, cure.Borrowed, cure.InPlace, cure.Written, cure.Stored, cure.Returned, cure.Ranged, cure.Copied, cure.Piece, cure.Passed,
	} {
		if strings.Count(reasons[string(kind)], "%s") != 1 {
			t.Errorf("%s has no reason that names its slice", kind)
		}
	}
}

func TestAFindingShowsItsEvidence(t *testing.T) {
	r := clean()
	test := blame.Test{Package: "m/sub", Name: "TestX", Ended: "failed", Output: viewtest.Markup}
	r.Findings = []blame.Finding{{
		Site: blame.Site{Place: blame.Place{File: "a.go", Line: 7, Func: "F"}, Kind: "shared-append", Slice: "base"},
		Diff: "+the diff", Latent: true, Spare: []blame.Place{{File: "b.go", Line: 2}}, Tests: []blame.Test{test}, Rounds: 6,
		With: []blame.Place{{File: "c.go", Line: 3}},
		Also: []blame.Site{{Place: blame.Place{File: "d.go", Line: 4, Code: "sort(s)"}, Cured: "s = clone(s)\nsort(s)"}},
	}}
	r.Unexplained = []blame.Unexplained{{Test: test, Verdict: blame.Flaky}, {Test: test, Verdict: blame.NoCure, Tried: 5}}
	shown := viewtest.Ask(t, Picture(), r).Says("a.go:7: shared-append, latent (func F)", "When base has room", "sub.TestX passed by luck",
		"the append at b.go:2", "and the one at c.go:3", "6 times in 6", "+the diff", "d.go:4 would also do: s = clone(s)\n",
		"sub.TestX is flaky", "no cure makes it pass: it reaches 5 sites")
	if strings.Contains(shown.Output().HTML, `<b>"`) {
		t.Error("a test's output became markup")
	}
}
