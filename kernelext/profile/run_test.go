package profile_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/profile"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

func TestIdioms(t *testing.T) {
	t.Parallel()
	dir := module(t, "idioms")
	source := text(dir, "idioms.go")
	r := run(t, profile.Options{Dir: dir, Patch: true, Rounds: -1})
	if text(dir, "idioms.go") != source {
		t.Fatal("the source was edited")
	}
	t.Run("advice", func(t *testing.T) { checkAdvice(t, r, "idioms.go", source) })
	t.Run("the most to be saved comes first", func(t *testing.T) {
		if !slices.IsSortedFunc(r.Sites, func(a, b report.Site) int {
			return int(b.Advice.Saves.Bytes - a.Advice.Saves.Bytes)
		}) {
			t.Error("the sites are in another order")
		}
	})
	t.Run("two lines grow one field", func(t *testing.T) {
		s := siteOf(t, r, "Order.Add")
		last := s.Ladder.Rungs[len(s.Ladder.Rungs)-2:]
		if len(s.Lines) != 2 || s.Ladder.Slices != 200 || last[0].Cap != 37 || last[0].Ended != 180 ||
			last[1].Ended != 20 ||
			s.ThrownAway != 200*(24+48+96+192+384)+20*896 {
			t.Errorf("got %+v", s)
		}
	})
	t.Run("a helper's callers", func(t *testing.T) {
		callers := siteOf(t, r, "With").Callers
		if len(callers) != 2 || callers[0].Allocations != 1000 || callers[1].Allocations != 800 {
			t.Errorf("got %+v", callers)
		}
	})
	t.Run("generic code has a site for each element", func(t *testing.T) {
		var elems []string
		for _, s := range r.Sites {
			if s.Function == "Stack.Push" {
				elems = append(elems, s.Elem.Name)
			}
		}
		if !slices.Equal(elems, []string{"idioms.Item", "string"}) {
			t.Errorf("got %q", elems)
		}
	})
	t.Run("counted lengths", func(t *testing.T) {
		for function, want := range map[string][]int{"Dear": {81, 108, 135, 162, 189, 216, 243}, "Log.Record": {10_000},
			"Digits":  {250},
			"Receipt": {540, 720, 900, 1080, 1260, 1440, 1620}, "ByPrice": {30}} {
			if lengths := slices.Compact(siteOf(t, r, function).Lengths()); !slices.Equal(lengths, want) {
				t.Errorf("%s has the lengths %v", function, lengths)
			}
		}
		if lengths := siteOf(t, r, "Dear").Lengths(); len(lengths) != 200 {
			t.Errorf("got %d lengths", len(lengths))
		}
		if lengths := slices.Compact(siteOf(t, r, "Prices").Lengths()); !slices.Equal(lengths,
			[]int{90, 120, 150, 180, 210, 240, 270}) {
			t.Errorf("got %v", lengths)
		}
	})
	t.Run("patch", func(t *testing.T) {
		testenv.Golden(t, "idioms.patch", []byte(r.Proof.Diff))
		apply(t, dir, r.Proof.Diff)
		if unformatted := command(t, dir, "gofmt", "-l", "."); unformatted != "" ||
			r.Proof.After.Bytes >= r.Proof.Before.Bytes {
			t.Errorf("gofmt lists %q, and %+v became %+v", unformatted, r.Proof.Before, r.Proof.After)
		}
	})
}

// checkAdvice holds each line to the advice in its comment.
func checkAdvice(t *testing.T, r report.Report, file, source string) {
	for i, line := range strings.Split(source, "\n") {
		_, want, _ := strings.Cut(line, " // ")
		want, risk, _ := strings.Cut(want, ": ")
		if want == string(report.StartAt) {
			risk = string(report.OneInput)
		}
		s, err := r.Site(report.Place{File: file, Line: i + 1}.String())
		switch got := string(s.Advice.Action) + string(s.Advice.Reason); {
		case strings.HasPrefix(strings.TrimSpace(line), "//"):
		case want == "" && err == nil && s.Via.Grows():
			t.Errorf("line %d grows nothing, but is a site: %+v", i+1, s)
		case want == "":
		case err != nil:
			t.Error(err)
		case want == "joined":
		case strings.TrimPrefix(got, "leave") != want || string(s.Advice.Risk) != risk:
			t.Errorf("line %d: the advice is %q with the risk %q, want %q and %q", i+1, got, s.Advice.Risk, want, risk)
		case risk != "":
			if s.Advice.Trial.Verdict != report.Risky {
				t.Errorf("line %d: a risky change has the trial %+v", i+1, s.Advice.Trial)
			}
		case s.Advice.Action != report.Leave:
			wantPredicted(t, s)
		}
	}
}

func TestTraps(t *testing.T) {
	long(t)
	dir := module(t, "traps")
	r := run(t, profile.Options{Dir: dir, Patch: true, Rounds: -1})
	checkAdvice(t, r, "traps.go", text(dir, "traps.go"))
	testenv.Golden(t, "traps.patch", []byte(r.Proof.Diff))
	apply(t, dir, r.Proof.Diff)
}

func TestProgramWithOldGoLineAndCRLF(t *testing.T) {
	long(t)
	dir := module(t, "program", "\n", "\r\n")
	r := run(t, profile.Options{Dir: dir, Patch: true, Rounds: 2})
	wantPredicted(t, siteOf(t, r, "row"))
	wantPredicted(t, siteOf(t, r, "visit"))
	if a := siteOf(t, r, "path.add").Advice; a.Action != report.StartAt || a.Trial.Verdict != report.Risky {
		t.Errorf("a start has %+v and %+v", a, a.Trial)
	}
	if r.Workload.Kind != report.Program || len(r.Proof.Timings) != 1 || r.Proof.Timings[0].After.Median <= 0 {
		t.Errorf("the workload is %+v, with the timings %+v", r.Workload, r.Proof.Timings)
	}
	if p := r.Proof; len(p.Tested) > 0 || p.Tests > 0 || *p.Output != (report.Output{Lines: 1}) {
		t.Errorf("it says that it checked %q and %+v", p.Tested, p.Output)
	}
	apply(t, dir, r.Proof.Diff)
	patched := text(dir, "main.go")
	if strings.Contains(patched, "slices.") || strings.Count(patched, "\n") != strings.Count(patched, "\r\n") {
		t.Errorf("the patch gives:\n%q", patched)
	}
	if out := command(t, dir, "go", "run", "."); out != "601 30000\n" {
		t.Errorf("the patched program prints %q", out)
	}
}

func TestCollectorsBlocksAreNotCounted(t *testing.T) {
	long(t)
	dir := module(t, "collector")
	for _, o := range []profile.Options{{Program: true, Packages: []string{"."}}, {Packages: []string{".", "./own"}},
		{Packages: []string{"./named"}}} {
		o.Dir = dir
		n := 50 * int64(len(o.Packages))
		s := siteOf(t, run(t, o), "Fill")
		one := testenv.Must(sim.Host().Growth(s.Elem, sim.Workload{N: 5000}))
		exact := s.Cost == report.Cost{Allocations: n * one.Reallocations, Bytes: n * one.Allocated}
		if hooked := o.Packages[0] != "./named"; hooked && !exact || s.Ladder.Slices != n {
			t.Errorf("%+v: %+v and %+v, where one slice takes %d B", o, s.Cost, s.Ladder, one.Allocated)
		}
	}
}

func TestChangeThatWakesASharingBugIsDropped(t *testing.T) {
	long(t)
	r := run(t,
		profile.Options{Dir: module(t, "sharing"), Patch: true, Rounds: 1, Args: []string{"-run", "^$", "-bench", "."}})
	if trial := siteOf(t, r, "Path").Advice.Trial; trial.Verdict != report.BreaksTest ||
		!strings.HasSuffix(trial.Failed, " TestSiblings") {
		t.Errorf("the trial gave %+v", trial)
	}
	wantPredicted(t, siteOf(t, r, "Words"))
	if p := r.Proof; p.Changes != 1 || strings.Contains(p.Diff, "cap(path)") ||
		!strings.HasPrefix(p.Timings[0].Name, "Both") {
		t.Errorf("the proof is %+v", p)
	}
	if !slices.Contains(r.Workload.Args, "-benchtime=100x") {
		t.Errorf("the benchmark ran with %q", r.Workload.Args)
	}
}

func TestWorkThatCannotRun(t *testing.T) {
	t.Parallel()
	for cause, o := range map[string]profile.Options{
		"TestSiblings fails":            {Dir: module(t, "sharing", "left[n] ==", "left[n] !=")},
		"sharing.go:10: undefined: pth": {Dir: module(t, "sharing", "return path", "return pth")},
		"has no tests, no benchmarks":   {Dir: module(t, "idioms"), Packages: []string{"./stack"}},
		"no benchmark in":               {Dir: module(t, "sharing"), Args: []string{"-bench=Nothing"}},
		"failed with exit status 3":     {Dir: module(t, "program", "Exit(0)", "Exit(3)")},
		"not in a Go module":            {Dir: t.TempDir()},
		"give the package's folder":     {Dir: module(t, "collector"), Packages: []string{"main.go", "main_test.go"}},
		"cannot be negative":            {Trade: -1},
	} {
		_, err := profile.Run(t.Context(), o)
		testenv.WantError(t, err, cause)
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o := profile.Options{Dir: module(t, "program", "i < 300", "i >= 0", "visit(p)\n", "_ = p\n"),
		Progress: func(step string) {
			if strings.HasPrefix(step, "profiling: ") {
				go cancel()
			}
		}}
	if _, err := profile.Run(ctx, o); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

func TestRunOfCodeUnderALineDirective(t *testing.T) {
	t.Parallel()
	if s := siteOf(t, run(t, profile.Options{Dir: module(t, "program", "func visit",
		"//line gen/trail.y:70\nfunc visit")}), "visit"); s.String() != "main.go:25" {
		t.Errorf("the site is at %v", s.Place)
	}
}

func TestTestsHaveADeadline(t *testing.T) {
	t.Parallel()
	dir := module(t, "sharing", "n := 0", "n := 0\n\tif _, has := t.Deadline(); !has {\n\t\tt.Fatal()\n\t}")
	if s := siteOf(t, run(t, profile.Options{Dir: dir}), "Path"); s.Counted == nil {
		t.Errorf("the counting run gave %+v", s)
	}
}

func TestBufferBehindAWriterIsNamed(t *testing.T) {
	t.Parallel()
	var got []string
	for _, s := range run(t, profile.Options{Dir: module(t, "writers")}).Sites {
		if s.Via == report.Buffer {
			got = append(got,
				fmt.Sprint(s.Function, " ", s.Variable, " ", len(s.Lines), " ", s.Advice.Reason == report.OwnerUnknown))
		}
	}
	slices.Sort(got)
	if want := []string{"Page page 2 false", "Wrapped text 1 false",
		"paragraphs (owner unknown) 2 true"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCountingBuildsForEveryKindOfWrite(t *testing.T) {
	t.Parallel()
	r := run(t, profile.Options{Dir: module(t, "writes"), ByAllocations: true})
	for function, want := range map[string]int{"Nested": 200, "Named": 100, "Shadowed": 100, "Pooled": 300,
		"Pointer": 100, "Text": 300} {
		if s := siteOf(t, r, function); len(r.Notices) > 0 || slices.Max(append(s.Lengths(), 0)) < want ||
			s.Ladder.Unread != "" {
			t.Errorf("%s has %+v, with the notices %+v", function, s.Ladder, r.Notices)
		}
	}
	if s := siteOf(t, r, "Pooled"); s.Ladder.Slices != 1 || s.Counted != nil {
		t.Errorf("a slice that is filled again has %+v and %+v", s.Ladder, s.Counted)
	}
	if !slices.IsSortedFunc(r.Sites, func(a, b report.Site) int { return int(b.Allocations - a.Allocations) }) {
		t.Error("the sites are not ranked by allocations")
	}
}
