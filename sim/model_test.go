package sim_test

import (
	"errors"
	"flag"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

var (
	go126 = sim.Target{Go: 26, Arch: "amd64"}
	word  = sim.Elem{Size: 8}
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1000"),
		flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func drawCase(t *rapid.T) (sim.Target, sim.Elem) {
	target := sim.Target{
		Go:   sim.Release(rapid.IntRange(int(sim.Oldest), int(sim.Newest)+2).Draw(t, "release")),
		Arch: rapid.SampledFrom(sim.Architectures()).Draw(t, "arch"),
	}
	e := sim.Elem{Size: rapid.Int64Range(1, 5000).Draw(t, "size"), Pointers: rapid.Bool().Draw(t, "pointers")}
	if e.Pointers {
		e.Size *= target.WordSize()
	}
	return target, e
}

func TestAppendAccountsForEveryByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		target, e := drawCase(t)
		capacity := rapid.Int64Range(0, math.MaxInt64).Draw(t, "cap")
		length := rapid.Int64Range(0, capacity).Draw(t, "len")
		g, err := target.Append(e, length, capacity, rapid.Int64Range(0, math.MaxInt64).Draw(t, "add"))
		if err != nil || g.Rule == sim.RuleFits {
			return
		}
		if g.Cap < g.Guess || g.Guess < g.Need || g.Cap > target.MaxInt() || g.Waste < 0 || g.Waste >= e.Size ||
			g.Header+g.Need*e.Size+g.Unused != g.Bytes || (g.Class == 0) == (g.Pages == 0) {
			t.Fatalf("%+v", g)
		}
	})
}

func TestGrowthEqualsEveryAppendInTurn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		target, e := drawCase(t)
		w := sim.Workload{
			Cap:   rapid.Int64Range(0, 1500).Draw(t, "cap"),
			Batch: rapid.Int64Range(1, 700).Draw(t, "batch"),
		}
		w.Len = rapid.Int64Range(0, w.Cap).Draw(t, "len")
		w.N = w.Len + rapid.Int64Range(0, 3000).Draw(t, "more")
		w.Place = rapid.SampledFrom([]sim.Place{sim.Heap, sim.Stack, sim.Returned}).Draw(t, "place")
		want := []sim.Step{}
		for length, capacity := w.Len, w.Cap; length < w.N; {
			g := testenv.Must(target.AppendAt(w.Place, e, length, capacity, min(w.Batch, w.N-length)))
			if length, capacity = g.Need, g.Cap; g.Rule != sim.RuleFits {
				want = append(want, g.Step)
			}
		}
		if diff := cmp.Diff(want, testenv.Must(target.Growth(e, w)).Steps); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestBestCapBeatsEveryOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		target, e := drawCase(t)
		lengths := rapid.SliceOfN(rapid.Int64Range(0, 60), 1, 5).Draw(t, "lengths")
		cost := func(capacity int64) (bytes int64) {
			for _, n := range lengths {
				bytes += testenv.Must(target.Make(e, 0, capacity)).Bytes + testenv.Must(
					target.Growth(e, sim.Workload{N: n, Cap: capacity}),
				).Allocated
			}
			return bytes
		}
		c := testenv.Must(target.Compare(e, lengths, sim.Tactics{}))
		best := c.Strategies[3].Allocated
		if best != cost(c.BestCap) || c.Strategies[0].Allocated != cost(0) || !c.Exhaustive {
			t.Fatalf("%+v", c)
		}
		for capacity := range int64(70) {
			if cost(capacity) < best {
				t.Fatalf("cap %d beats %+v", capacity, c)
			}
		}
	})
}

func TestLargeInputs(t *testing.T) {
	if g := testenv.Must(go126.Growth(word, sim.Workload{N: 1e12})); len(g.Steps) > 120 || g.Cap < 1e12 {
		t.Errorf("%d steps to cap %d", len(g.Steps), g.Cap)
	}
	if g := testenv.Must(go126.Growth(sim.Elem{}, sim.Workload{N: math.MaxInt64})); len(g.Steps) > 0 ||
		g.Cap != math.MaxInt64 {
		t.Errorf("zero-size: %+v", g)
	}
	if c := testenv.Must(go126.Compare(word, []int64{1e9, 1e9}, sim.Tactics{})); c.Exhaustive || c.BestCap != 1e9 {
		t.Errorf("%+v", c)
	}
}

func TestLargestAllocation(t *testing.T) {
	for arch, limit := range map[string]int64{"amd64": 1 << 48, "wasm": 1 << 32, "386": 1<<32 - 1, "mips": 1<<31 - 1} {
		target := sim.Target{Go: 26, Arch: arch}
		_, within := target.Make(word, 0, limit/8)
		if _, past := target.Make(word, 0, limit/8+1); within != nil || !errors.Is(past, sim.ErrMakeCap) {
			t.Errorf("%s: within: %v; past: %v", arch, within, past)
		}
	}
}

func TestAppendAllocatesNothing(t *testing.T) {
	if n := testing.AllocsPerRun(100, func() { testenv.Must(go126.Append(word, 1024, 1024, 100)) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestBadInput(t *testing.T) {
	go386 := sim.Target{Go: 26, Arch: "386"}
	for cause, err := range map[string]error{
		"Go 1.11 is too old":                 errorOf(sim.ParseTarget("1.11", "amd64")),
		"use 1.12 to " + sim.Newest.String(): errorOf(sim.ParseTarget("banana", "amd64")),
		"amd64, arm64, 386":                  errorOf(sim.ParseTarget("1.26", "z80")),
		"unknown architecture":               errorOf(sim.Target{}.Append(word, 0, 0, 1)),
		"greater than cap":                   errorOf(go126.Append(word, 5, 4, 1)),
		"add is -1":                          errorOf(go126.Append(word, 0, 0, -1)),
		"overflows int on 386":               errorOf(go386.Growth(word, sim.Workload{N: 1e12})),
		"a multiple of 8":                    errorOf(go126.Append(sim.Elem{Size: 20, Pointers: true}, 0, 0, 1)),
		"cannot hold a pointer":              errorOf(go126.Append(sim.Elem{Size: 4, Pointers: true}, 0, 0, 1)),
		"too large for 386":                  errorOf(go386.Make(sim.Elem{Size: 1 << 40}, 0, 0)),
		"growslice: len out of range":        errorOf(go126.Growth(word, sim.Workload{N: math.MaxInt64})),
		"below the starting len":             errorOf(go126.Growth(word, sim.Workload{N: 1, Len: 2, Cap: 2})),
		"unknown place":                      errorOf(go126.AppendAt("attic", word, 0, 0, 1)),
		"unknown use":                        errorOf(go126.Bytes("", "eaten")),
		"must be positive":                   errorOf(go126.Waste([]int64{0}, []int64{1}, false)),
		"must be byte":                       errorOf(go126.Growth(word, sim.Workload{N: 1, Via: sim.ViaBuffer})),
		"always on the heap":                 errorOf(go126.Growth(sim.Byte, sim.Workload{N: 1, Via: sim.ViaBuilder, Place: sim.Stack})),
		"has Grow":                           errorOf(go126.Growth(sim.Byte, sim.Workload{N: 1, Grow: 1})),
		"use append, buffer or builder":      errorOf(go126.Write("bucket", 0, 0, 1)),
		"take no block":                      errorOf(go126.Round(0, false)),
		"0 lengths":                          errorOf(go126.Compare(word, nil, sim.Tactics{})),
	} {
		testenv.WantError(t, err, cause)
	}
}

func TestTargetsAsPeopleWriteThem(t *testing.T) {
	for input, want := range map[[2]string]string{
		{"Go 1.21", "AMD64"}:    "Go 1.21 amd64",
		{"go1.21.5", "x86_64"}:  "Go 1.21 amd64",
		{"1.22rc1", "aarch64"}:  "Go 1.22 arm64",
		{" 1.17\r\n", " i386 "}: "Go 1.17 386",
		{"1.400", "wasm"}:       "Go 1.400 wasm (assumed)",
		{"1.12", "loong64"}:     "Go 1.12 loong64 (assumed)",
	} {
		if got, err := sim.ParseTarget(input[0], input[1]); err != nil || got.String() != want {
			t.Errorf("%q: %v, %v; want %s", input, got, err, want)
		}
	}
}

func TestAnAliasGivesWhatItsArchitectureGives(t *testing.T) {
	results := func(arch string) []any {
		target := sim.Target{Go: 26, Arch: arch}
		return []any{
			target.String(),
			target.Rules(),
			target.MaxInt(),
			target.Assumed(),
			testenv.Must(target.Append(word, 3, 3, 1)),
			testenv.Must(target.Growth(word, sim.Workload{N: 99})),
			testenv.Must(target.Make(word, 1, 9)),
			testenv.Must(target.ClassesFor(word)),
			testenv.Must(target.Runes("hi", sim.Escapes)),
			testenv.Must(target.Waste([]int64{8}, []int64{9}, true)),
			testenv.Must(target.Compare(word, []int64{9}, sim.Tactics{})),
			testenv.Must(layout.For[int](target)),
		}
	}
	for alias, arch := range map[string]string{"x86_64": "amd64", "I686": "386", "ARM64": "arm64"} {
		if diff := cmp.Diff(results(arch), results(alias)); diff != "" {
			t.Errorf("%q: %s", alias, diff)
		}
	}
	testenv.WantError(t, errorOf(layout.For[int](sim.Target{Go: 26, Arch: "z80"})), "unknown architecture")
}

func TestEveryPortIsKnown(t *testing.T) {
	for port := range strings.FieldsSeq(string(testenv.Must(exec.Command("go", "tool", "dist", "list").Output()))) {
		if _, arch, _ := strings.Cut(port, "/"); !slices.Contains(sim.Architectures(), arch) {
			t.Errorf("%s is unknown", port)
		}
	}
}

func FuzzParseTarget(f *testing.F) {
	f.Add("go1.22rc1", "X86_64")
	f.Add("1.", "")
	f.Fuzz(func(t *testing.T, release, arch string) {
		if target, err := sim.ParseTarget(release, arch); err == nil {
			if again, err := sim.ParseTarget(target.Go.String(), target.Arch); err != nil || again != target {
				t.Errorf("%v came back as %v, %v", target, again, err)
			}
		}
	})
}

func BenchmarkAppend(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		testenv.Must(go126.Append(word, 1024, 1024, 100))
	}
}
