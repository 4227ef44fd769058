package compare_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/plumbing/packed"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view/timings"
	"github.com/slicelab/slicelab/kernelext/bench"
)

// race is a Bench of the cases a and b. b takes 1,000 ns, 80,000 B and 10 allocations.
type race struct {
	speedup, noise float64 // of a
	bytes, allocs  int     // more than b's
	problem        string  // of a
	alone          bool    // b is too slow
}

func (r race) outputs(rng *rand.Rand, host string) []object {
	var file strings.Builder
	fmt.Fprintln(&file, "cpu:", host)
	jitter := func() float64 { return math.Exp(rng.NormFloat64() * max(r.noise, 0.05)) }
	for range 20 {
		fmt.Fprintln(&file, "Benchmark/a/10 1", 1000/r.speedup*jitter(), "ns/op", 80000+r.bytes, "B/op", 10+r.allocs,
			"allocs/op")
		fmt.Fprintln(&file, "Benchmark/b/10 1", 1000*jitter(), "ns/op 80000 B/op 10 allocs/op")
	}
	result := testenv.Must(bench.Read(strings.NewReader(file.String())))
	if r.problem != "" {
		result.Problems = []bench.Problem{{Case: "a", N: 10, Kind: r.problem}}
	}
	if r.problem == bench.TooSlow {
		result.Rows, result.Verdicts = result.Rows[1:], nil
	} else if r.alone {
		result.Rows, result.Verdicts = result.Rows[:1], nil
		result.Problems = []bench.Problem{{Case: "b", N: 10, Kind: bench.TooSlow}}
	}
	picture := timings.Picture()
	return []object{
		{"output_type": "display_data", "data": object{"text/plain": fmt.Sprint(result.Rows)}, "metadata": object{
			outputmeta.HostKey: host,
			outputmeta.ResultKey: testenv.Must(packed.Encode(outputmeta.Result{
				Picture: picture.Name, Noise: picture.Noise, Data: testenv.Must(json.Marshal(result)),
			})),
		}},
	}
}

func TestABenchIsComparedByItsConclusions(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for name, c := range map[string]struct {
		saved, fresh race
		change       string
	}{
		"unchanged":            {race{speedup: 3}, race{speedup: 3}, ""},
		"a smaller lead":       {race{speedup: 3}, race{speedup: 1.4}, ""},
		"a busy machine":       {race{speedup: 2}, race{speedup: 2, noise: 1}, ""},
		"a small lead is gone": {race{speedup: 1.2}, race{speedup: 1}, ""},
		"a new difference":     {race{speedup: 1}, race{speedup: 0.8}, ""},
		"bytes jitter":         {race{speedup: 3}, race{speedup: 3, bytes: 9}, ""},
		"the loser times out":  {race{speedup: 3}, race{speedup: 3, alone: true}, ""},
		"the winner loses":     {race{speedup: 1.3}, race{speedup: 0.7}, `as fast as b at n = 10" became untrue: it is now 0.`},
		"a large lead is gone": {race{speedup: 3}, race{speedup: 1}, `"a is `},
		"the winner times out": {race{speedup: 3}, race{speedup: 3, problem: bench.TooSlow}, "no longer timed"},
		"another result":       {race{speedup: 3}, race{speedup: 3, problem: bench.Differs}, "a differs at n = 10"},
		"an allocation more":   {race{speedup: 3}, race{speedup: 3, allocs: 1}, "80000 B in 10 allocations became 80000 B in 11"},
		"more bytes":           {race{speedup: 3}, race{speedup: 3, bytes: 8000}, "became 88000 B"},
	} {
		r := check(c.saved.outputs(rng, then), func() []object { return c.fresh.outputs(rng, now) })
		wantChange(t, r, c.change, name)
		if c.change == "" && r.Runs != 1 || strings.Contains(name, "winner") && r.Runs != 3 {
			t.Errorf("%s took %d runs", name, r.Runs)
		}
	}
}
