package bench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slicelab/slicelab/internal/testenv"
)

// seeded returns a result with the given true times, under noise that is partly shared by a round, and has outliers.
func seeded(rng *rand.Rand, sizes, rounds int, noise float64, times ...float64) (r Result) {
	for n := range sizes {
		for range rounds {
			load := math.Exp(rng.NormFloat64() * noise)
			for i, ns := range times {
				ns *= load * math.Exp(rng.NormFloat64()*noise)
				if rng.IntN(20) == 0 {
					ns *= 1.5
				}
				r.Samples = append(r.Samples, Sample{Case: fmt.Sprint(i), N: n, Ns: ns})
			}
		}
	}
	if err := r.conclude(); err != nil {
		panic(err)
	}
	return r
}

func TestEqualCasesAreSeldomCalledDifferent(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ cases, sizes, rounds, tables int }{{2, 1, 10, 400}, {4, 5, 20, 200}, {10, 2, 10, 100}} {
		alarms := 0
		for range c.tables {
			alarms += min(1,
				len(seeded(rng, c.sizes, c.rounds, 0.25, slices.Repeat([]float64{100}, c.cases)...).Verdicts))
		}
		if alarms*20 >= c.tables {
			t.Errorf("%+v: %d tables have a verdict", c, alarms)
		}
	}
}

func TestTwiceAsFastIsFound(t *testing.T) {
	rng, found, covered := rand.New(rand.NewPCG(3, 4)), 0, 0
	for range 40 {
		for _, v := range seeded(rng, 5, 20, 0.3, 100, 200, 400, 400).Verdicts {
			if v.Faster == "0" && v.Slower == "1" {
				if found++; v.Low < 2 && 2 < v.High {
					covered++
				}
			}
		}
	}
	if found < 190 || covered < found-2 {
		t.Errorf("of 200, %d were found, and %d of their intervals hold 2", found, covered)
	}
}

// brief takes the fewest rounds, and leaves each call time enough on a busy machine.
func brief(t *testing.T, sizes []int, cases ...Case) Result {
	defer func(usual time.Duration) { usualTime = usual }(usualTime)
	usualTime = 0
	return testenv.Must(Run(t.Context(), sizes, cases, Options{TimeLimit: time.Hour}))
}

func TestAllocationsAreThoseOfTheTestingPackage(t *testing.T) {
	sorted := func(s []int) []int { slices.Sort(s); return s }
	r := brief(t, []int{1000, 0, 1000}, Func("nil", fromNil), Func("make", reserved),
		With("sort", reserved, sorted), With("clone", reserved, slices.Clone), On("read", reserved, slices.Clone))
	if len(r.Rows) != 10 || r.Problems != nil || r.Go != runtime.Version() || r.GOMAXPROCS != runtime.GOMAXPROCS(0) {
		t.Fatalf("%+v %+v %+v", r.Machine, r.Rows, r.Problems)
	}
	for name, f := range map[string]func(int) []int{"nil": fromNil, "make": reserved, "clone": reserved, "read": reserved} {
		allocs := testing.AllocsPerRun(10, func() { repeat(1, f, 1000) })
		if row := r.Row(name, 1000); float64(row.Allocs) != allocs ||
			name != "nil" && row.Bytes != 1024*bits.UintSize/8 {
			t.Errorf("%+v, want %v allocations", row, allocs)
		}
	}
	if row := r.Row("sort", 1000); row.Allocs != 0 || row.Bytes != 0 {
		t.Errorf("the set-up was counted: %+v", row)
	}
}

func TestEachCallGetsItsOwnInput(t *testing.T) {
	shared := make([]int, 1)
	r := brief(t, []int{1}, With("reset", func(int) []int { shared[0] = 1; return shared }, func(s []int) int {
		s[0]--
		return 1 / (s[0] + 1) // panics on an input that was used before
	}))
	if r.Problems != nil {
		t.Error(r.Problems)
	}
}

func TestProblemsAreNamed(t *testing.T) {
	calls := 0
	r := brief(t, []int{1, 2, 3}, Func("good", fromNil),
		Func("zeros", func(n int) []int { return append(make([]int, n-1), fromNil(n)...) }),
		Func("panics", func(n int) []int { return fromNil(n)[:n:1] }),
		Func("later", func(n int) []int { calls++; return fromNil(n / (min(calls, 5) - 5))[:0] }),
		Func("exits", func(int) int { runtime.Goexit(); return 0 }),
		On("writes", reserved, func(s []int) []int { s[0]++; return s }))
	var got []string
	for _, p := range r.Problems {
		got = append(got, fmt.Sprintf("%s %s at %d: %.23s", p.Case, p.Kind, p.N, p.Detail))
	}
	want := []string{
		"later differs at 1: good",
		"exits failed at 1: runtime.Goexit",
		"writes failed at 1: it changes its input, s",
		"later failed at 1: runtime error: integer ",
		"zeros differs at 2: good",
		"panics failed at 2: runtime error: slice bo",
	}
	if !slices.Equal(got, want) || len(r.Rows) != 7 || r.Has("later", 1) || !r.Has("panics", 1) {
		t.Errorf("%q\n%v", got, r.Rows)
	}
}

func TestACallThatDoesNotReturn(t *testing.T) {
	release := make(chan int)
	defer func() {
		for close(release); abandoned.Load() > 0; {
			runtime.Gosched()
		}
	}()
	stuck := Func("stuck", func(int) int { return <-release })
	r := testenv.Must(
		Run(t.Context(), []int{1}, []Case{stuck, Func("good", size)}, Options{TimeLimit: 3 * time.Second}),
	)
	if len(r.Problems) != 1 || r.Problems[0].Kind != TooSlow || r.Row("good", 1).Allocs != -1 || len(r.Warnings) == 0 {
		t.Errorf("%+v %+v %q", r.Problems, r.Rows, r.Warnings)
	}

	ctx, cancel := context.WithCancel(t.Context())
	interrupts := Func("interrupts", func(int) int { cancel(); return <-release })
	if _, err := Run(ctx, []int{1, 2}, []Case{interrupts}, Options{TimeLimit: time.Hour}); !errors.Is(err,
		context.Canceled) {
		t.Error(err)
	}
}

func TestASizeThatWouldOverrunIsNotTried(t *testing.T) {
	quadratic := &timer{Case: Func("+=", func(int) int { panic("it was called") }), earlier: 4e6, calls: 1, spent: 4e8}
	constant := &timer{Case: Func("sleep", size), earlier: 4e8, calls: 1, spent: 4e8}
	r := run{ctx: t.Context(), cases: []*timer{quadratic, constant}, share: 30 * time.Second}
	if r.prepare(10); len(r.Problems) != 1 || r.Problems[0].Kind != TooSlow || constant.stopped {
		t.Error(r.Problems)
	}
}

func TestBadArguments(t *testing.T) {
	one := []Case{Func("a", size)}
	for _, c := range []struct {
		sizes []int
		cases []Case
		want  string
	}{
		{nil, one, "sizes"}, {[]int{1, -1}, one, "negative"}, {[]int{1}, nil, "cases"}, {[]int{1}, []Case{{}}, "name"},
		{[]int{1}, []Case{Func("a b", size), Func("a_b", size)}, "of its own"}, {fromNil(MaxRows + 1), one, "too many"},
	} {
		if _, err := Run(t.Context(), c.sizes, c.cases, Options{}); err == nil ||
			!strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestDistortingBuildsAreNamed(t *testing.T) {
	for flag, want := range map[string]int{
		"-race=true": 1, "-gcflags=all=-N -l": 1, "-gcflags=-l": 1, "-gcflags=-dwarf=false": 0, "-ldflags=-X a=-N": 0,
	} {
		key, value, _ := strings.Cut(flag, "=")
		if got := buildWarnings(&debug.BuildInfo{Settings: []debug.BuildSetting{{Key: key, Value: value}}}, true); len(
			got,
		) != want {
			t.Errorf("%s: %q", flag, got)
		}
	}
}
