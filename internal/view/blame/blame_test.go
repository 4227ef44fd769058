package blame

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/kernelext/blame"
	"github.com/slicelab/slicelab/sim"
)

func clean() blame.Result {
	return blame.Result{
		Source:   sim.Measured,
		Target:   viewtest.Host,
		Module:   "m",
		Packages: 2,
		Tested:   2,
		Passed:   3,
		Sites:    9,
		Grown:    2,
		Runs:     4,
	}
}

func TestACleanVerdictSaysWhatWasChecked(t *testing.T) {
	r := clean()
	viewtest.Ask(t, Picture(), r).
		Says("no finding in m", "3 tests passed and 0 failed", "2 appends took a new array", "and still passed").
		HasFacts(`"findings":[]`)
	r.Untested = []blame.Place{{File: "a.go", Line: 4, Func: "Unused"}}
	viewtest.Ask(t, Picture(), r).Says("No passing test reached the sites in 1 function", "a.go:4 Unused")
	r.Passed = 0
	viewtest.Ask(t, Picture(), r).Says("Nothing was checked: no test ran")
	r.StoppedAfter = 90
	viewtest.Ask(t, Picture(), r).Says("stopped early, with no finding so far in m", "The time limit of 1m30s")
	r.Tested = 0
	viewtest.Ask(t, Picture(), r).Says("no test files in 2 packages")
}

func TestEveryKindHasItsReason(t *testing.T) {
	for _, kind := range []cure.Kind{
		cure.Append, cure.Borrowed, cure.InPlace, cure.Written, cure.Stored, cure.Returned, cure.Ranged, cure.Copied, cure.Piece, cure.Passed,
	} {
		if strings.Count(bug.Named(string(kind)).Sites[string(kind)], "%s") != 1 {
			t.Errorf("%s has no reason that names its slice", kind)
		}
	}
}

func TestAFindingShowsItsEvidence(t *testing.T) {
	r := clean()
	test := blame.Test{Package: "m/sub", Name: "TestX", Ended: "failed", Output: viewtest.Markup}
	r.Findings = []blame.Finding{
		{
			Site: blame.Site{
				Place: blame.Place{File: "a.go", Line: 7, Func: "F"},
				Kind:  "shared-append",
				Slice: "base",
			},
			Diff:   "+the diff",
			Latent: true,
			Spare:  []blame.Place{{File: "b.go", Line: 2}},
			Tests:  []blame.Test{test},
			Rounds: 6,
			With:   []blame.Place{{File: "c.go", Line: 3}},
			Also: []blame.Site{
				{Place: blame.Place{File: "d.go", Line: 4, Code: "sort(s)"}, Cured: "s = clone(s)\nsort(s)"},
			},
		},
	}
	r.Unexplained = []blame.Unexplained{
		{Test: test, Verdict: blame.Flaky},
		{Test: test, Verdict: blame.NoCure, Tried: 5},
	}
	shown := viewtest.Ask(t, Picture(), r).
		Says("a.go:7: shared-append, latent (func F)", "When base has room", "sub.TestX passed by luck",
			"the append at b.go:2", "and the one at c.go:3", "6 times in 6", "+the diff", "d.go:4 would also do: s = clone(s)\n",
			"sub.TestX is flaky", "no fix makes it pass: it reaches 5 sites")
	if strings.Contains(shown.Output().HTML, `<b>"`) {
		t.Error("a test's output became markup")
	}
}

func unasserted() blame.Result {
	r := clean()
	r.Findings = []blame.Finding{
		{
			Site: blame.Site{
				Place: blame.Place{File: "my dir/a.go", Line: 2, Func: "pad", Code: "f(s)"},
				Kind:  "shared-append",
				Slice: "m[{k}]",
				Cured: "g(s)",
			},
			Diff:    "--- a/a.go\n+++ b/a.go\n@@ -1,3 +1,4 @@\n package a\n+import \"slices\"\n \n--f(s)\r\n+g(s)\r\n",
			Latent:  true,
			Freedom: "room",
			Entry:   "Digest",
			Tests:   []blame.Test{{Package: "m", Name: "TestDigest", Ended: "passed"}},
			Rounds:  6,
			Array: &blame.Array{
				Elem:   "string",
				Size:   16,
				Len:    3,
				Cell:   1,
				Slices: []blame.Slice{{Name: "the caller's", Len: 3, Cap: 3}, {Name: "words", Len: 1, Cap: 3}},
				Cells: []blame.Cell{
					{Index: 0, Value: `"a"`},
					{Index: 1, Value: `"<b>"`, Before: "?"},
					{Index: 2, Value: `"c"`},
				},
			},
		},
	}
	r.Notes = []blame.Finding{
		{
			Site:   blame.Site{Place: blame.Place{File: "b.go", Line: 1}, Kind: "in-place", Slice: "xs"},
			Excuse: "documented",
		},
	}
	r.Patch = &blame.Patch{Cures: 1, Passed: 3, File: "x.patch", Command: "git apply x.patch"}
	r.Patch.LeftOut = []blame.LeftOut{{Place: blame.Place{File: "c.go", Line: 3}, Reason: "hides-write"}}
	return r
}

func TestAHarmIsDrawn(t *testing.T) {
	shown := viewtest.Ask(t, Picture(), unasserted()).
		Golden("room").
		Says("TestDigest passed. But a caller may give Digest the first part", "words: len 1, cap 3",
			`wrote "<b>" to cell 1`, "the harm was gone 6 times in 6", "a doc comment says so", "x.patch fixes 1 line", "git apply x.patch",
			"leaves out the fix at c.go:3. It hides a write", "copies all of m[{k}] every time")
	if page := shown.Output().HTML; !strings.Contains(page, `0.28)">&#43;g(s)</span>`+"\n\n</pre>") ||
		strings.Contains(page, `0.28)">--- a`) {
		t.Errorf("the diff is not coloured, or would be copied without its last line end:\n%s", page)
	}
}

func TestEveryFreedomHasItsWords(t *testing.T) {
	for _, name := range strings.Fields("room argument reuse pool piece child meeting result stored range") {
		if strings.Count(freedoms[name], "%s") != 1 {
			t.Errorf("%s has no sentence that names its function", name)
		}
	}
}

func TestRatesComeWithTheirOdds(t *testing.T) {
	r := unasserted()
	f := &r.Findings[0]
	f.Freedom, f.Latent, f.Tests[0].Ended, f.Rounds, f.Failures, f.Odds = "", false, "failed", 25, 14, 16384
	viewtest.Ask(t, Picture(), r).
		Says("passed 25 times in 25; without the change, it failed 14 times in 25", "once in 16,384")
}

func TestSARIF(t *testing.T) {
	r := unasserted()
	top := t.TempDir()
	testenv.WriteFile(t, filepath.Join(top, ".git"), "")
	r.Root = filepath.Join(top, "module")
	testenv.Golden(t, "room.sarif", testenv.Must(SARIF(r, "v1")))
	got := fmt.Sprint(replacements("@@ -7 +7 @@\n-a\n\\ No newline at end of file\n+b\n\\ No newline at end of file\n"))
	if got != "[map[deletedRegion:map[endLine:7 startLine:7] insertedContent:map[text:b]]]" {
		t.Error(got)
	}
}
