package profile_test

import (
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/profile"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

func TestPatchKeepsWhatTheCodeDoes(t *testing.T) {
	t.Parallel()
	dir := module(t, "patches")
	r := run(t, profile.Options{Dir: dir, Patch: true, Rounds: -1})
	for _, function := range []string{"Log.AddAll", "Intersperse", "Join", "Fill"} {
		if a := siteOf(t, r, function).Advice; a.Action != report.Reserve || a.Trial.Verdict != report.Proven {
			t.Errorf("%s has %+v and %+v", function, a, a.Trial)
		}
	}
	if p := r.Proof; len(p.Tested) != 3 || p.Tests != 5 {
		t.Errorf("%d tests ran in %q", p.Tests, p.Tested)
	}
	testenv.Golden(t, "patches.patch", []byte(r.Proof.Diff))
	apply(t, dir, r.Proof.Diff)
	const want = "120000 [a - b] map[a:[0] b:[1]] [a , b] [none t] short input true true true\n"
	if got := command(t, dir, "go", "run", "./cmd"); got != want {
		t.Errorf("the patched program prints %q", got)
	}
}

func TestChangeToWhatAProgramPrintsIsDropped(t *testing.T) {
	long(t)
	r := run(t, profile.Options{Dir: module(t, "program", "len(kept),", "os.Getpid(), cap(kept),"), Patch: true, Rounds: -1})
	if trial := siteOf(t, r, "row").Advice.Trial; trial.Verdict != report.ChangesOutput || r.Proof.Changes != 1 || r.Proof.Output.Varying != 1 {
		t.Errorf("the trial gave %+v and %+v, and the patch is\n%s", trial, r.Proof.Output, r.Proof.Diff)
	}
}

func TestGuessesAreTriedOnOtherBenchmarks(t *testing.T) {
	long(t)
	r := run(t, profile.Options{Dir: module(t, "fitted"), Patch: true, Rounds: -1, Args: []string{"-bench", "Large", "-benchtime", "3x"}})
	if a := siteOf(t, r, "Parser.Add").Advice; a.Action != report.StartAt || a.Trial.Verdict != report.CostsElsewhere ||
		a.Trial.Failed != "example.com/fitted BenchmarkSmall" || strings.Contains(r.Proof.Diff, "p.keys = make(") {
		t.Errorf("got %+v and %+v", a, a.Trial)
	}
	if a := siteOf(t, r, "Long").Advice; a.Action != report.Reserve || a.Past == 0 || a.Trial.Failed != "example.com/fitted BenchmarkSmall" {
		t.Errorf("a reserve that costs short slices should wait, but has %+v and %+v", a, a.Trial)
	}
	if a := siteOf(t, r, "Path.Step").Advice; a.Action != report.StartAt || a.Past != 1 || a.Cap < 100 {
		t.Errorf("the long paths should skip ahead, but have %+v", a)
	}
	for _, function := range []string{"Text", "Long", "Path.Step"} {
		wantPredicted(t, siteOf(t, r, function))
	}
}
