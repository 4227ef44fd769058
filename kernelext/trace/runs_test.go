package trace_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/trace"
)

const siblings = "base := make([]int, 0, 4)\nvar a any = append(base, 1)\nb := append(base, 2)\nfmt.Println(a, b)\n"

func TestRunsAreAloneFreshAndCounted(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	code := fmt.Sprintf(`_, locked := os.OpenFile(%q, os.O_CREATE|os.O_EXCL, 0o600)
_, used := os.OpenFile("own", os.O_CREATE|os.O_EXCL, 0o600)
log, _ := os.OpenFile(%q, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
input, _ := bufio.NewReader(os.Stdin).ReadString('\n')
fmt.Fprint(log, locked, used, " ", input)
time.Sleep(100 * time.Millisecond)
os.Remove(%[1]q)
`, filepath.Join(dir, "lock"), filepath.Join(dir, "log"))
	endless, w := io.Pipe()
	defer w.Close()
	r := run(t, code+siblings, trace.Options{Stdin: io.MultiReader(strings.NewReader("piped\n"), endless)})
	if log := string(testenv.Must(os.ReadFile(filepath.Join(dir, "log")))); r.Runs != 3 ||
		log != strings.Repeat("<nil> <nil> piped\n", 3) {
		t.Errorf("%d runs logged %q", r.Runs, log)
	}
	want := trace.Trial{Line: 10, Written: "b := append(base, 2)", Cured: "b := append(slices.Clip(base), 2)",
		Outcome: "changed", Output: trace.Output{Stdout: "[1] [2]\n"}}
	if len(r.Findings) != 1 || !slices.Equal(r.Findings[0].Trials, []trace.Trial{want}) {
		t.Errorf("%+v", r.Findings)
	}
}

func TestNoCures(t *testing.T) {
	t.Parallel()
	if r := run(t, siblings, trace.Options{NoCures: true}); r.Runs != 2 || len(r.Findings) != 0 ||
		!slices.Equal(r.Untried, []int{3}) || r.Skipped != "off" {
		t.Errorf("%d runs, findings %+v, untried %v because %q", r.Runs, r.Findings, r.Untried, r.Skipped)
	}
}

func TestBuildFlags(t *testing.T) {
	t.Parallel()
	r := run(t, "var s []int\ns = append(s, 1)\nprintln(cap(s))", trace.Options{BuildFlags: []string{"-gcflags=-N"}})
	if r.Stderr != "1\n" || r.Other != nil || r.Steps[1].Headers[0].Cap != 1 {
		t.Errorf("%+v", r)
	}
}

func TestImportsAreFoundByTheirSymbols(t *testing.T) {
	t.Parallel()
	if r := run(t, "fmt.Println(rand.IntN(1))", trace.Options{}); r.Stdout != "0\n" {
		t.Errorf("printed %q", r.Stdout)
	}
}

func TestEveryGrowthOfAStatementIsReported(t *testing.T) {
	t.Parallel()
	r := run(t,
		"var s []int\na, b, c, d, e, f := append(s, 1), append(s, 2), append(s, 3), append(s, 4), append(s, 5), "+
			"append(s, 6)\nfmt.Println(a, b, c, d, e, f)",
		trace.Options{})
	if got := r.Steps[1].Appends; len(got) != 6 {
		t.Errorf("%+v", got)
	}
}

func TestPanicAfterManyRoundsShowsTheSlices(t *testing.T) {
	t.Parallel()
	r := run(t,
		"func sum(s []int) (n int) {\nfor i := 0; i <= len(s); i++ {\nn += s[i]\n}\nreturn n\n}\n"+
			"fmt.Println(sum(make([]int, 2000)))",
		trace.Options{})
	if last := r.Steps[len(r.Steps)-1]; last.Kind != "panic" || last.Line != 3 || len(last.Headers) != 1 ||
		last.Headers[0].Len != 2000 || !last.Stale {
		t.Errorf("%+v", last)
	}
}

// With a lock and a frame for each of its 48 million calls, this would meet the time limit.
func TestWhatIsNoLongerRecordedRunsToItsEnd(t *testing.T) {
	t.Parallel()
	r := run(t,
		"func fib(n int, s []int) int {\nif n < 2 {\nreturn n\n}\nreturn fib(n-1, s) + fib(n-2, s)\n}\nvar s []int\n"+
			"s = append(s, fib(36, s))\nfmt.Println(s)",
		trace.Options{Timeout: 3 * trace.DefaultTimeout})
	if i := slices.IndexFunc(r.Steps, func(s trace.Step) bool { return len(s.Headers) > 2 }); i >= 0 {
		t.Errorf("the recursion draws one header again and again: %s", sketch(r.Steps[i]))
	}
	if last := r.Steps[len(r.Steps)-1]; r.Stopped != "" || last.Kind != "end" ||
		last.Arrays[0].Cells[0].Value != "14930352" {
		t.Errorf("stopped by %q at %+v", r.Stopped, last)
	}
}

func TestDeadArraysAreFreed(t *testing.T) {
	t.Parallel()
	r := run(t, `var arrays []weak.Pointer[int]
for i := range 5 {
	s := append(make([]int, 100), i)
	arrays = append(arrays, weak.Make(&s[0]))
}
runtime.GC()
fmt.Println(slices.IndexFunc(arrays, func(p weak.Pointer[int]) bool { return p.Value() != nil }))
`, trace.Options{NoCures: true})
	if r.Stdout != "-1\n" || r.Other != nil || len(r.Steps) < 10 {
		t.Errorf("the first live array is %q, and in %d traced steps %+v", r.Stdout, len(r.Steps), r.Other)
	}
}

func TestOtherToolchainOnPath(t *testing.T) {
	for _, c := range testenv.Toolchains(t)[1:] {
		if c.Release >= 27 {
			t.Setenv("PATH", filepath.Join(c.Root, "bin")+string(filepath.ListSeparator)+os.Getenv("PATH"))
			t.Setenv("GOROOT", c.Root)
			if r := run(t, siblings, trace.Options{}); r.Target.Go != c.Release || len(r.Findings) != 1 {
				t.Errorf("on %v: %+v", r.Target, r.Findings)
			}
			return
		}
	}
	testenv.Missing(t, "list Go 1.27 or later in SLICELAB_TOOLCHAINS")
}
