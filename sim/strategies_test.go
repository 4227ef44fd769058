package sim_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"text/template"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
)

func TestStrategiesCostWhatCompiledProgramsAllocate(t *testing.T) {
	lengths := []int64{0, 1, 2, 2, 3, 3, 3, 4, 4, 5, 7, 9, 70, 300}
	var source strings.Builder
	if err := template.Must(template.ParseFiles("testdata/strategies.go.tmpl", "testdata/cost.go.tmpl")).
		Execute(&source, map[string]any{
			"Lengths": lengths,
			"Batch":   3,
			// None is packed with others into a 16-byte block. Four of the last two reach and pass the stack's limit.
			"Types": map[string]bool{
				"*int":        true,
				"string":      true,
				"[3]*int":     true,
				"[4]int32":    false,
				"[5]int64":    false,
				"[16384]byte": false,
				"[16385]byte": false,
			},
			"Starts": map[sim.Kind]string{
				sim.FromNil:   "var s []T",
				sim.InBatches: "var s []T",
				sim.Guessed:   "s := make([]T, 0, 4)",
				sim.ExactMake: "s := make([]T, 0, n)",
			},
			"Looks": []string{"", "seen = cap(s)"},
		}); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "main.go")
	testenv.WriteFile(t, file, source.String())
	for _, c := range testenv.Toolchains(t) {
		target := sim.Target{Go: c.Release, Arch: sim.Host().Arch}
		lines := strings.Split(strings.TrimSpace(c.Run(t, target.Arch, file)), "\n")
		if len(lines) != 7*4*2*3 {
			t.Fatalf("%d cases ran", len(lines))
		}
		for _, line := range lines {
			f, tactics := strings.Split(line, "\t"), sim.Tactics{Guess: 4, Batch: 3}
			if err := tactics.Place.UnmarshalText([]byte(f[0])); err != nil {
				t.Fatal(err)
			}
			s := testenv.Must(target.Compare(sim.Elem{Size: number(f[2]), Pointers: f[3] == "true"}, lengths, tactics)).
				Strategy(sim.Kind(f[1]))
			if got := fmt.Sprint([]int64{s.Allocations, s.Allocated}); got != f[4] {
				t.Errorf("%v, %q: the model gives %s", target, line, got)
			}
		}
	}
}

func TestAdviceForTheHeapCanLoseWhenReturned(t *testing.T) {
	lengths := []int64{1, 2, 2, 3, 3, 3, 4, 4, 4, 4}
	c := testenv.Must(go126.Compare(word, lengths, sim.Tactics{}))
	if returned := c.Elsewhere[1]; c.BestCap != 4 || returned.Place != sim.Returned ||
		returned.FromNil.Allocated != 240 ||
		returned.Fixed.Allocated != 320 {
		t.Errorf("%+v", c)
	}
	if c := testenv.Must(go126.Compare(word, lengths, sim.Tactics{Place: sim.Returned})); c.BestCap != 0 ||
		c.Strategy(sim.FromNil).Allocated != 240 {
		t.Errorf("%+v", c)
	}
}

func TestMedian(t *testing.T) {
	if c := testenv.Must(go126.Compare(word, []int64{1000, 10}, sim.Tactics{})); c.Median != 505 {
		t.Errorf("%+v", c)
	}
}
