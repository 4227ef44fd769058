package profile_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/profile"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

func TestTwoRuns(t *testing.T) {
	t.Parallel()
	dir, heap, saved := module(t, "change"), filepath.Join(t.TempDir(), "heap.pprof"),
		filepath.Join(t.TempDir(), "report.json")
	command(t, dir, "go", "run", "-exec=env GODEBUG=memprofilerate=1", ".", heap)
	first := run(t, profile.Options{Dir: dir, From: heap})
	testenv.WriteFile(t, saved, "\uFEFF"+string(testenv.Must(json.Marshal(first))))
	// Every line moves, one preallocation goes, and one slice shrinks.
	changed := module(t, "change", "var kept", "// A comment.\n\nvar kept", "squares := make([]int64, 0, n)",
		"// Another.\n\tvar squares []int64", "2*n", "n/2")
	changedHeap := filepath.Join(t.TempDir(), "heap.pprof")
	command(t, changed, "go", "run", "-exec=env GODEBUG=memprofilerate=1", ".", changedHeap)
	for _, base := range []string{saved, heap} {
		c := run(t, profile.Options{Dir: changed, From: changedHeap, Base: base,
			Budget: &profile.Budget{Percent: 10}}).Comparison
		got := xslices.Map(c.Changes, func(c report.Change) string {
			return fmt.Sprint(c.Place, " ", c.Variable, " ", c.Before.Bytes>>10, " ", c.After.Bytes>>10)
		})
		if want := []string{"main.go:17 squares 4000 12308", "main.go:24 right 875 203"}; !slices.Equal(got, want) ||
			!c.OverBudget {
			t.Errorf("since %s: %q, and over the budget: %v", filepath.Base(base), got, c.OverBudget)
		}
	}
	if c := run(t, profile.Options{Dir: dir, Base: heap, Budget: &profile.Budget{}}).Comparison; c.OverBudget ||
		len(c.Changes) > 0 {
		t.Errorf("the same code gives %+v", c)
	}
	_, err := profile.Run(t.Context(), profile.Options{Dir: module(t, "program"), From: heap, Base: saved})
	testenv.WantError(t, err, "is a report on example.com/change, not on example.com/program")
}

func TestParseBudget(t *testing.T) {
	for text, want := range map[string]*profile.Budget{"0": {}, " 2.5 %": {Percent: 2.5}, "4096": {Bytes: 4096},
		"1.5MiB": {Bytes: 3 << 19}, "10 kb": {Bytes: 10_000},
		"-1": nil, "NaN": nil, "5x": nil, "1,5MB": nil, "1m": nil, "1e30": nil, "": nil} {
		if got, err := profile.ParseBudget(text); (err != nil) != (want == nil) || want != nil && *got != *want {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func TestReportsOfEarlierReleasesAreABase(t *testing.T) {
	t.Parallel()
	for _, saved := range []string{"f53afac-till.json", "783cdd5-till.json"} {
		base := filepath.Join("report", "testdata", saved)
		old := testenv.Must(report.Read(base))
		c := run(t, profile.Options{Dir: "../../notebooks/15-profile",
			Args: []string{"-bench", "Day", "-benchtime", "1x"}, Base: base}).Comparison
		if c.Before != old.Total || saved == "783cdd5-till.json" && (len(c.Changes) > 0 || c.OtherWork != nil) {
			t.Errorf("since %s: %+v", saved, c)
		}
		for _, change := range c.Changes {
			if change.Before.Bytes == 0 || change.After.Bytes == 0 {
				t.Errorf("since %s, a site is not matched: %+v", saved, change)
			}
		}
	}
}
