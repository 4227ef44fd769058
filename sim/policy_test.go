package sim_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
)

func policy(name string) sim.Policy { return sim.Policy{Name: name} }

func TestLibrariesGiveTheirMeasuredCapacities(t *testing.T) {
	rows := strings.Split(strings.TrimSpace(string(testenv.Must(os.ReadFile("testdata/libraries.tsv")))), "\n")[1:]
	if len(rows) < 200 {
		t.Fatalf("%d rows", len(rows))
	}
	for _, row := range rows {
		f := strings.Split(strings.Replace(row, "\t-", "\t4", 1), "\t") // Java's rule has no size
		e, full := sim.Elem{Size: number(f[1])}, number(f[2])
		got := testenv.Must(go126.AppendTo(e, sim.Workload{Len: full, Cap: full, Policy: policy(f[0])}, 1))
		if got.Cap != number(f[3]) || got.Bytes != got.Cap*e.Size {
			t.Errorf("%q: cap %d in %d B", row, got.Cap, got.Bytes)
		}
	}
}

// These were measured with insert, extend_from_slice, addAll and extend, on the versions that Library names.
func TestLibrariesInBatches(t *testing.T) {
	for line := range strings.Lines(`python 2 [2 8 8 8 16 16 16 16 24 24 24 24]
python 3 [4 12 12 12 20 20 28 28 28 36 36 36]
python 7 [8 16 28 28 44 44 60 60 76 76 92 92]
python 50 [50 100 152 200 252 300 352 456 456 568 568 680]
c++ 3 [3 6 12 12 24 24 24 24 48 48 48 48]
rust 3 [4 8 16 16 16 32 32 32 32 32 64 64]
rust 7 [7 14 28 28 56 56 56 56 112 112 112 112]
java 7 [10 15 22 33 49 49 49 73 73 73 109 109]
java 50 [50 100 150 225 337 337 505 505 505 505 757 757]`) {
		f, s := strings.SplitN(strings.TrimSpace(line), " ", 3), go126.NewSlice(word)
		s.Policy = policy(f[0])
		var caps []int64
		for range 12 {
			s.Append(number(f[1]))
			caps = append(caps, s.Cap)
		}
		if fmt.Sprint(caps) != f[2] {
			t.Errorf("%s: the model gives %v", line, caps)
		}
	}
}

func TestAFactorReplacesOnlyTheGuess(t *testing.T) {
	const spaced = " 1.15 X"
	for name, want := range map[string][2]int64{"1.5x": {150, 160}, spaced: {115, 128}, "2×": {200, 224}, "1.001": {101, 112}} {
		got := testenv.Must(go126.AppendTo(word, sim.Workload{Len: 100, Cap: 100, Policy: policy(name)}, 1))
		if [2]int64{got.Guess, got.Cap} != want || got.Walk() != (sim.Walk{}) {
			t.Errorf("%q: %+v", name, got)
		}
	}
}

func TestAFunctionThatGuessesAsGoDoesGrowsAsGoDoes(t *testing.T) {
	same := sim.NewPolicy("rust", func(oldCap, need int64) int64 {
		return testenv.Must(go126.Append(word, oldCap, oldCap, need-oldCap)).Guess
	})
	got := testenv.Must(go126.Growth(word, sim.Workload{N: 1e6, Policy: same}))
	want := testenv.Must(go126.Growth(word, sim.Workload{N: 1e6}))
	if got.Cap != want.Cap || got.Allocated != want.Allocated {
		t.Errorf("%+v", got)
	}
}

func TestBadPoliciesAreNamed(t *testing.T) {
	stuck := sim.NewPolicy("stuck", func(oldCap, _ int64) int64 { return oldCap })
	huge := sim.NewPolicy("huge", func(_, _ int64) int64 { return math.MaxInt64 })
	for p, want := range map[sim.Policy]string{
		policy("1x"): "must be over 1", policy("0.5x"): "must be over 1", policy("NaN"): "must be over 1",
		policy("1e9x"): "grows too much", policy("perl"): "use go, c++", policy("1.00001x"): "over 10000 reallocations",
		stuck: "at cap 0 it gives 0, and 1 is needed", huge: "out of range", sim.NewPolicy("none", nil): "no function",
	} {
		_, growing := go126.Growth(word, sim.Workload{N: 1e9, Policy: p})
		_, comparing := go126.Compare(word, []int64{1e9}, sim.Tactics{Policy: p})
		for _, err := range []error{growing, comparing} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%v: %v", p, err)
			}
		}
	}
}

func TestPolicyInJSON(t *testing.T) {
	for _, name := range []string{"Go", "CPP", "1.50x"} {
		g := testenv.Must(go126.Growth(word, sim.Workload{N: 9, Policy: policy(name)}))
		var read sim.Growth
		if err := json.Unmarshal(testenv.Must(json.Marshal(g)), &read); err != nil || read.Workload != g.Workload {
			t.Errorf("%s: %v, %+v", name, err, read.Workload)
		}
	}
}

func TestGrowthStrategiesAndSliceAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		target, e := drawCase(t)
		p := policy(rapid.SampledFrom([]string{"go", "1.1x", "3x", "c++", "rust", "java", "python"}).Draw(t, "policy"))
		w := sim.Workload{
			N:      rapid.Int64Range(1, 300).Draw(t, "n"),
			Cap:    rapid.Int64Range(1, 40).Draw(t, "cap"),
			Policy: p,
		}
		w.Batch = rapid.SampledFrom([]int64{1, 1, 7}).Draw(t, "batch")
		g, s := testenv.Must(target.Growth(e, w)), target.NewSlice(e)
		s.Policy = p
		s.Make(0, w.Cap)
		var unused, room float64
		for s.Len < w.N {
			s.Append(min(w.Batch, w.N-s.Len))
			unused, room = unused+float64(s.Cap-s.Len), room+float64(s.Cap)
		}
		if s.Cost != (sim.Cost{Allocations: 1 + g.Reallocations, Allocated: g.StartBytes + g.Allocated, Copied: g.Copied}) ||
			math.Abs(g.MeanUnused()-unused/room) > 1e-9 {
			t.Fatalf("%+v, with %v unused, and %+v, with %v", g, g.MeanUnused(), s.Cost, unused/room)
		}
		guessed := testenv.Must(target.Compare(e, []int64{w.N}, sim.Tactics{Guess: w.Cap, Policy: p})).
			Strategy(sim.Guessed)
		if w.Batch == 1 && (guessed.Allocated != s.Allocated || guessed.Copied != s.Copied) {
			t.Fatalf("%+v and %+v", guessed, s.Cost)
		}
	})
}

func TestOnlyOtherPoliciesHaveALimitOfSteps(t *testing.T) {
	g, err := sim.Target{Go: 26, Arch: "386"}.Growth(sim.Byte, sim.Workload{N: 1.4e9})
	if err != nil || len(g.Steps) <= sim.MaxSteps {
		t.Errorf("%d steps: %v", len(g.Steps), err)
	}
}

func TestAGuessThatIsTooLargeIsBlamedOnThePolicy(t *testing.T) {
	_, err := go126.Growth(word, sim.Workload{N: 1e13, Policy: policy("1000x")})
	if !errors.Is(err, sim.ErrGrowLen) || !strings.Contains(err.Error(), `the policy "1000x" asks for cap`) {
		t.Error(err)
	}
}

// A Rust Vec of them has the largest cap from the start, and the other languages have none.
func TestLibrariesRefuseZeroSizeElements(t *testing.T) {
	_, err := go126.Growth(sim.Elem{}, sim.Workload{N: 9, Policy: policy("rust")})
	s := go126.NewSlice(sim.Elem{})
	s.Policy = policy("rust")
	for _, text := range []string{fmt.Sprint(err), panicOf(func() { s.Append(1) })} {
		if !strings.Contains(text, "not modelled for zero-size elements") {
			t.Error(text)
		}
	}
}
