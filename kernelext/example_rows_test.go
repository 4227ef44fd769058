package kernelext_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext"
	"github.com/slicelab/slicelab/sim"
)

type trial struct {
	Way  string
	N    int
	Time time.Duration
}

var trials = []trial{{"append", 1000, 2900}, {"append", 1000, 3400}, {"make", 1000, 850}}

func ExampleTable() {
	kernelext.Table(trials)
	// Output:
	// 3 rows of kernelext_test.trial
	// 3 columns
	//
	// Way         N    Time
	// append  1,000  2.9 µs
	// append  1,000  3.4 µs
	// make    1,000  850 ns
}

func ExampleChart() {
	kernelext.Chart(trials, "N", "Time", kernelext.By("Way"))
	// Output:
	// Time against N, by Way
	// 3 rows of kernelext_test.trial
	//
	// Rows with the same N are drawn as their median, with a band from the least to the greatest.
	//
	// Way         N    Time
	// append  1,000  2.9 µs
	// append  1,000  3.4 µs
	// make    1,000  850 ns
}

func ExampleHeatMap() {
	kernelext.HeatMap(trials[1:], "N", "Way", "Time")
	// Output:
	// Time by N and Way
	// 2 rows of kernelext_test.trial
	//
	// Way         N    Time
	// append  1,000  3.4 µs
	// make    1,000  850 ns
}

func TestShowAndSaveTakeRows(t *testing.T) {
	g := testenv.Must(sim.Host().Growth(sim.Elem{Size: 8}, sim.Workload{N: 9}))
	type ring struct {
		N    int
		Next *ring
	}
	loop := &ring{N: 1}
	loop.Next = loop
	for want, rows := range map[string]any{
		"5 rows of sim.Step": g.Steps, "Growing": []sim.Growth{g}, "2 rows of sim.Growth": []*sim.Growth{&g, nil},
		"1 row of kernelext_test.ring": []*ring{loop}, "There are no rows": []sim.Step{}, "1 row\n": &[]struct{ n int }{{}},
	} {
		if got := printed(func() { kernelext.Show(rows) }); !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	dir := t.TempDir()
	for name, start := range map[string]string{
		"r.json": `[{"Way":"append","N":1000,"Time":2900},`, "r.csv": "Way,N,Time\nappend,1000,2900\n",
		"r.txt": "3 rows", "r.svg": "<?xml", "r.png": "\x89PNG", "r.pdf": "%PDF", "r.html": "<!DOCTYPE",
	} {
		path := filepath.Join(dir, name)
		for _, save := range []func(){
			func() { kernelext.Save(trials, path) },
			func() { kernelext.HeatMap(trials, "N", "Way", "Time", kernelext.SaveAs(path)) },
		} {
			printed(save)
			if saved := string(testenv.Must(os.ReadFile(path))); !strings.Contains(saved[:min(len(saved), 80)], start) {
				t.Errorf("%s starts %.80q", name, saved)
			}
		}
	}
}
