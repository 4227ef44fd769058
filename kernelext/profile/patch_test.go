package profile_test

import (
	"regexp"
	"strconv"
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
	for function, want := range map[string]report.Risk{"Log.AddAll": report.Reachable, "Intersperse": report.AddsFewer,
		"Fill": ""} {
		if a := siteOf(t, r, function).Advice; a.Action != report.Reserve || a.Risk != want ||
			(a.Trial.Verdict == report.Proven) != (want == "") {
			t.Errorf("%s has %+v and %+v", function, a, a.Trial)
		}
	}
	if p := r.Proof; len(p.Tested) != 1 || p.Tests != 3 {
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
	r := run(t,
		profile.Options{Dir: module(t, "program", "len(kept),", "os.Getpid(), cap(kept),"), Patch: true, Rounds: -1})
	if trial := siteOf(t, r, "row").Advice.Trial; trial.Verdict != report.ChangesOutput || r.Proof.Changes != 1 ||
		r.Proof.Output.Varying != 1 {
		t.Errorf("the trial gave %+v and %+v, and the patch is\n%s", trial, r.Proof.Output, r.Proof.Diff)
	}
}

func TestWhatIsFittedToTheInputStaysAdvice(t *testing.T) {
	long(t)
	r := run(t, profile.Options{Dir: module(t, "fitted"), Patch: true, Rounds: -1,
		Args: []string{"-bench", "Large", "-benchtime", "3x"}})
	for function, want := range map[string]report.Risk{"Parser.Add": report.OneInput, "Long": report.AddsFewer,
		"Path.Step": report.OneInput} {
		if a := siteOf(t, r, function).Advice; a.Risk != want || a.Trial.Verdict != report.Risky || len(a.Code) == 0 {
			t.Errorf("%s has %+v and %+v", function, a, a.Trial)
		}
	}
	if a := siteOf(t, r, "Path.Step").Advice; a.Action != report.StartAt || a.Past != 1 || a.Cap < 100 {
		t.Errorf("the long paths should skip ahead, but have %+v", a)
	}
	if wantPredicted(t, siteOf(t, r, "Text")); r.Proof.Changes != 1 {
		t.Errorf("the patch is\n%s", r.Proof.Diff)
	}
}

// Each app prints, as its last number, the KiB that it takes on other input than the tests'.
func TestPatchCostsNoOtherInputOverTwice(t *testing.T) {
	t.Parallel()
	for name, args := range map[string][]string{"tokenizer": {"-bench", "Field"}, "filter": nil} {
		dir := module(t, "harmful")
		taken := func() (kib int) {
			numbers := regexp.MustCompile(`\d+`).FindAllString(command(t, dir, "go", "run", "./"+name+"/app"), -1)
			return testenv.Must(strconv.Atoi(numbers[len(numbers)-1]))
		}
		before, r := taken(),
			run(t, profile.Options{Dir: dir, Packages: []string{"./" + name}, Patch: true, Rounds: -1, Args: args})
		if r.Sites[0].Advice.Action == report.Leave || strings.Contains(r.Proof.Diff, "len(all)") ||
			strings.Contains(r.Proof.Diff, "len(src)") {
			t.Errorf("%s has the advice %+v, and the patch\n%s", name, r.Sites[0].Advice, r.Proof.Diff)
		}
		if r.Proof.Changes > 0 {
			apply(t, dir, r.Proof.Diff)
		}
		if after := taken(); after > 2*before {
			t.Errorf("%s went from %d KiB to %d", name, before, after)
		}
	}
}
