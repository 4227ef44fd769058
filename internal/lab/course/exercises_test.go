package course_test

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/lab/course"
	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/sandbox"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/trace"
	"github.com/slicelab/slicelab/sim"
)

var (
	exercise = regexp.MustCompile("(?s)kernelext.Sandbox\\(`(.*// Output:.*)`\\)")
	solution = regexp.MustCompile("(?s)\\A<details><summary>Solution</summary>.*?```go\n(.*?)```")
)

var all = flag.Bool("all", false, "also run each solution with the real toolchain")

// Each lesson of the first part ends with exercises. A starting program runs and prints
// the wrong thing, and its solution prints the right thing, in the sandbox and in real Go.
func TestExercises(t *testing.T) {
	for i, file := range lessons(t) {
		name, cells, found := course.Lessons[i], testenv.Must(notebook.Parse(file)).Cells, 0
		for j, cell := range cells {
			start := exercise.FindStringSubmatch(string(cell.Source))
			if start == nil {
				continue
			}
			found++
			solved := solution.FindStringSubmatch(string(cells[j+1].Source))
			if solved == nil {
				t.Fatalf("%s: no solution follows\n%s", name, start[1])
			}
			checkExercise(t, start[1], solved[1])
		}
		if isFirstPart := strings.Contains(string(file), `"part": "Using slices"`); isFirstPart != (i < 5) ||
			isFirstPart && found < 2 {
			t.Errorf("%s is in the wrong part, or has only %d exercises", name, found)
		}
	}
}

func checkExercise(t *testing.T, start, solved string) {
	before, after := testenv.Must(sandbox.Run(start, sim.Host())), testenv.Must(sandbox.Run(solved, sim.Host()))
	if before.Solved() || before.Problem != nil || before.OtherOutputs != nil {
		t.Errorf("this should run, and print one wrong output (%+v):\n%s", before.Problem, start)
	}
	if !after.Solved() || *after.Expected != *before.Expected {
		t.Errorf("this does not solve its exercise, and prints %q:\n%s", after.Stdout, solved)
	}
	if *all {
		if ran := testenv.Must(trace.Run(t.Context(), solved, trace.Options{})); ran.Stdout != after.Stdout ||
			len(ran.Findings) > 0 {
			t.Errorf("Go prints %q, with %d findings, for:\n%s", ran.Stdout, len(ran.Findings), solved)
		}
	}
}
