package trace_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/inspect"
	"github.com/slicelab/slicelab/kernelext/trace"
	"github.com/slicelab/slicelab/sim"
)

func run(t testing.TB, code string, o trace.Options) trace.Result {
	t.Helper()
	r, err := trace.Run(t.Context(), code, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

var prints = regexp.MustCompile(`^// prints: (.*)`)

func TestPrograms(t *testing.T) {
	for _, archive := range testenv.Must(filepath.Glob("testdata/*.txtar")) {
		for _, program := range testenv.Must(txtar.ParseFile(archive)).Files {
			t.Run(program.Name, func(t *testing.T) {
				t.Parallel()
				checkProgram(t, string(program.Data))
			})
		}
	}
}

func checkProgram(t *testing.T, code string) {
	r := run(t, code, trace.Options{NoCures: true})
	if r.Other != nil || r.Stopped != "" || len(r.Steps) == 0 {
		t.Errorf("plain: %+v\ntraced: %+v\nstopped: %q after %d steps", r.Output, r.Other, r.Stopped, len(r.Steps))
	}
	if r.Affected != nil || r.Gaps != nil && !slices.Equal(r.Gaps, []string{"rounds"}) {
		t.Errorf("affected lines %v, gaps %q", r.Affected, r.Gaps)
	}
	if m := prints.FindStringSubmatch(code); m != nil && r.Target.WordSize() == 8 &&
		r.Stdout != strings.ReplaceAll(m[1], "|", "\n")+"\n" {
		t.Errorf("printed %q, want %q", r.Stdout, m[1])
	}
	for _, step := range r.Steps {
		for _, a := range step.Appends {
			if a.Why == nil && !strings.Contains(code, "slices.Grow") {
				t.Errorf("no reason for %+v", a)
			}
		}
	}
}

// sketch gives a step as "line: name=array+offset/len/cap … array[cells]", with * on changed cells.
func sketch(s trace.Step) string {
	text := fmt.Sprintf("%d %s:", s.Line, s.Kind)
	for _, h := range s.Headers {
		text += fmt.Sprintf(" %s=%s+%d/%d/%d",
			strings.TrimPrefix(h.Scope+"."+h.Name, "."), h.Array, h.Offset, h.Len, h.Cap)
	}
	for _, a := range s.Arrays {
		text += " " + a.Name + fmt.Sprint(slices.Collect(func(yield func(string) bool) {
			for _, c := range a.Cells {
				yield(c.Value + map[bool]string{true: "*"}[c.Changed])
			}
		}))
	}
	return text
}

func TestSteps(t *testing.T) {
	r := run(t, `func set(t []int32) {
	t[0] = 9
}
s := []int32{1, 2}
set(s[1:])
fmt.Println(s)
s = append(s, 3)
_ = s[len(s)]`, trace.Options{})
	var got []string
	for _, s := range r.Steps {
		got = append(got, fmt.Sprint(sketch(s), " ", s.Stdout))
	}
	if diff := cmp.Diff([]string{
		"4 statement: s=A+0/2/2 A[1 2] 0",
		"1 call: main.s=A+0/2/2 t=A+4/1/1 A[1 2] 0",
		"2 statement: main.s=A+0/2/2 t=A+4/1/1 A[1 9*] 0",
		"5 statement: s=A+0/2/2 A[1 9] 0",
		"6 statement: s=A+0/2/2 A[1 9] 6",
		"7 statement: s=B+0/3/4 A[1 9] B[1 9 3* 0] 6",
		"8 panic: s=B+0/3/4 B[1 9 3 0] 6",
	}, got); diff != "" {
		t.Error(diff)
	}
	if r.Panic != "panic: runtime error: index out of range [3] with length 3" || r.PanicLine != 8 {
		t.Errorf("line %d: %q", r.PanicLine, r.Panic)
	}
}

func TestStaleWriteIsDrawnThoughNoHeaderHoldsItsArray(t *testing.T) {
	r := run(t, "s := []int32{1, 2}\nps := []*int32{&s[0]}\ns = append(s, 3)\n*ps[0] = 9\nfmt.Println(s)",
		trace.Options{})
	if len(r.Findings) != 1 || !strings.Contains(sketch(r.Steps[r.Findings[0].Step]), "A[9* 2]") {
		t.Errorf("findings %+v in steps %+v", r.Findings, r.Steps)
	}
}

func TestReturnedSliceIsMarkedAsModelled(t *testing.T) {
	r := run(t,
		"func f() []int {\nvar s []int\ns = append(s, 1)\ns = append(s, 2, 3, 4, 5)\nreturn s\n}\nfmt.Println(f())",
		trace.Options{})
	first := r.Steps[slices.IndexFunc(r.Steps, func(s trace.Step) bool { return s.Appends != nil })].Appends[0]
	if first.Cap != 32/r.Target.WordSize() || !first.Modelled || !r.Moves[0].Modelled {
		t.Errorf("%+v, moves %+v", first, r.Moves)
	}
}

func TestReplay(t *testing.T) {
	const siblings = "p := append([]int{}, 2); a := append(p, 2); b := append(p, 3)\nfmt.Println(p, a, b)"
	r := run(t, siblings, trace.Options{Go: 17, Arch: "386"})
	if r.Source != sim.Simulated || r.Stdout != "[2] [2 3] [2 3]\n" || len(r.Findings) != 1 ||
		r.Other.Stdout != "[2] [2 2] [2 3]\n" {
		t.Errorf("%+v", r)
	}
	r = run(t, "var s []*int\nfor range 600 {\ns = append(s, nil)\n}\nfmt.Println(cap(s))", trace.Options{Go: 17})
	if r.Stdout != "1024\n" {
		t.Errorf("Go 1.17 gave cap %q", r.Stdout)
	}
}

// The judge of a replay is the real toolchain of its target.
func TestReplayAgainstRealTargets(t *testing.T) {
	const code = `package main

import "fmt"

type item struct {
	id   int
	name string
}

func build(n int) []int {
	var s []int
	for i := 0; i < n; i++ {
		s = append(s, i)
	}
	defer func() {}()
	return s
}

func main() {
	var local []int
	var items []item
	for i := 0; i < 1500; i++ {
		local, items = append(local, i), append(items, item{})
		if len(local) == cap(local) || len(items) == cap(items) {
			fmt.Println(cap(local), cap(items))
		}
	}
	fmt.Println(cap(build(3)), cap(build(5)))
}
`
	file, arch := filepath.Join(t.TempDir(), "main.go"), runtime.GOARCH
	if testenv.WriteFile(t, file, code); runtime.GOOS == "linux" && arch == "amd64" {
		arch = "386"
	}
	for _, c := range testenv.Toolchains(t) {
		if diff := cmp.Diff(c.Run(t, arch, file),
			run(t, code, trace.Options{Go: c.Release, Arch: arch}).Stdout); diff != "" {
			t.Errorf("Go %v: %s", c.Release, diff)
		}
	}
}

func TestWhatCannotBeFollowedIsSaid(t *testing.T) {
	t.Parallel()
	r := run(t,
		"func down(s []int, n int) int {\nif n == 0 { runtime.GC(); return len(s) }\nreturn down(s, n-1)\n}\ndone "+
			":= make(chan int)\ngo func() { done <- down([]int{1, 2}, 500_000) }()\nfmt.Println(<-done, "+
			"down([]int{1}, 500_000))",
		trace.Options{})
	if r.Stdout != "2 1\n" || r.Other != nil || !slices.Contains(r.Gaps, "stack") {
		t.Errorf("printed %q, traced %+v, gaps %q", r.Stdout, r.Other, r.Gaps)
	}
}

func TestBadSource(t *testing.T) {
	for code, line := range map[string]int{
		"\uFEFFs := []int{1}\r\n\r\ns = append(s, \"x\")\r\n":       3,
		"package main\n\nfunc main() {\n\tx := 1\n}\n":              4,
		"s := []int{1}\nfunc f() {\n\tmissing()\n}\nfmt.Println(s)": 3,
		"package main\rfunc main() {\r\tmissing()\r}":               3,
		"s := []int{1}\nfor {\n":                                    2,
		"x := 1\ny := := 2\nfmt.Println(x)":                         2,
	} {
		var bad *trace.CompileError
		if _, err := trace.Run(t.Context(), code, trace.Options{}); !errors.As(err, &bad) || bad.Line != line ||
			bad.Code == "" {
			t.Errorf("%q: %v, want an error on line %d", code, err, line)
		}
	}
	for code, cause := range map[string]string{" \n": "empty",
		"func f() {}": "no func main", strings.Repeat("\n", trace.MaxSource+1): "limit"} {
		_, err := trace.Run(t.Context(), code, trace.Options{})
		testenv.WantError(t, err, cause)
	}
}

func TestMillionAppendsAreFolded(t *testing.T) {
	r := run(t, "var s []int\nfor i := range 1_000_000 {\ns = append(s, i)\n}\nfmt.Println(len(s), cap(s))",
		trace.Options{Timeout: time.Minute})
	var caps []int64
	for _, s := range r.Steps {
		for _, a := range s.Appends {
			caps = append(caps, a.Cap)
		}
	}
	model := testenv.Must(r.Target.Growth(sim.Elem{Size: r.Target.WordSize()}, sim.Workload{N: 1e6, Place: sim.Stack}))
	last := r.Steps[len(r.Steps)-1].Headers
	if len(caps) != len(model.Steps) || !slices.ContainsFunc(last, func(h inspect.Header) bool {
		return h.Len == 1e6 && h.Cap == model.Cap
	}) {
		t.Errorf("caps %v, last step %+v", caps, last)
	}
}

func TestLimitsLeaveNothingBehind(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	const start = "child := exec.Command(\"sleep\", \"100\")\nchild.Start()\ns := []int{os.Getpid(), " +
		"child.Process.Pid}\nfmt.Println(s[0], s[1])\n"
	for _, c := range []struct {
		code, cause string
		timeout     time.Duration
	}{
		{"for { s[0]++ }", "time", 2 * time.Second},
		{"for { s = append(s, s...) }", "memory", time.Minute},
		{"for { fmt.Println(s) }", "output", time.Minute},
	} {
		r := run(t, start+c.code, trace.Options{Timeout: c.timeout})
		if r.Limit != c.cause || r.StoppedRun != "both" || len(r.Steps) < 5 ||
			r.Steps[len(r.Steps)-1].Kind != "stopped" || len(r.Stdout) > trace.MaxOutput {
			t.Errorf("%s: stopped %q after %d steps", c.code, r.Stopped, len(r.Steps))
		}
		for _, pid := range strings.Fields(r.Stdout)[:2] {
			if testenv.Running(testenv.Must(strconv.Atoi(pid))) {
				t.Errorf("%s: process %s is left", c.code, pid)
			}
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := trace.Run(ctx, "for {}", trace.Options{}); err == nil {
		t.Error("a cancelled trace gave no error")
	}
	if left := testenv.Must(os.ReadDir(scratch)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
