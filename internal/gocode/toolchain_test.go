package gocode_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/blame"
	"github.com/slicelab/slicelab/kernelext/profile"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/kernelext/trace"
)

// tree unpacks the modules. At the end of the test, none of their files may have changed.
func tree(t *testing.T) string {
	archive := testenv.Must(txtar.ParseFile("testdata/toolchain.txtar"))
	dir := testenv.Unpack(t, archive)
	t.Setenv("TREE", dir)
	t.Setenv("USERS_TMPDIR", os.TempDir())
	t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -short -cover -json -buildvcs=false")
	t.Cleanup(func() {
		for _, f := range archive.Files {
			if now := read(dir, f.Name); now != string(f.Data) {
				t.Errorf("%s now holds %q", f.Name, now)
			}
		}
	})
	return dir
}

func read(path ...string) string { return string(testenv.Must(os.ReadFile(filepath.Join(path...)))) }

func want(t *testing.T, got []any, want ...any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTraceBuildsAndRunsAFileAsGoRunDoes(t *testing.T) {
	r := testenv.Must(trace.RunFile(t.Context(), filepath.Join(tree(t), "program", "main.go"),
		trace.Options{BuildFlags: []string{"-tags=pro"}}))
	want(t, []any{r.Stdout, r.Other == nil, len(r.Findings), r.Reached}, "[[1 2] [3 4]] pro \"data\\n\"\n<nil>\n", true,
		0, []string{"absolute.txt"})
}

func TestBlameRunsTestsAsGoTestDoesButInACopy(t *testing.T) {
	r := testenv.Must(blame.Run(t.Context(), blame.Options{Dir: filepath.Join(tree(t), "tested")}))
	with := slices.ContainsFunc(r.Findings, func(f blame.Finding) bool { return strings.HasSuffix(f.Code, "// want") })
	want(t, []any{r.Passed, r.Failed, with, r.Unexplained, r.Reached}, 3, 1, true, []blame.Unexplained{},
		[]string{"routes.txt"})
}

func TestProfileRunsAProgramAsGoRunDoesAndItsPatchInACopy(t *testing.T) {
	o := profile.Options{
		Dir:     filepath.Join(tree(t), "profiled"),
		Program: true,
		Patch:   true,
		Rounds:  1,
		Stdin:   strings.NewReader(strings.Repeat("line\n", 100)),
	}
	r := testenv.Must(profile.Run(t.Context(), o))
	generated := slices.ContainsFunc(r.Sites, func(s report.Site) bool {
		return s.Place == report.Place{File: "gen.go", Line: 9} && s.Allocations >= 100
	})
	want(t, []any{generated, r.Proof.Changes, read(o.Dir, "runs.txt"), fmt.Sprint(r.Proof.AlreadyFailing, r.Reached)},
		true, 1, "one run,", "[] []")

	o.Stdin, o.Timeout = nil, 200*time.Millisecond
	_, err := profile.Run(t.Context(), o)
	testenv.WantError(t, err, "longer than the time limit of 200ms")
}

func TestProfileEndsATestsChild(t *testing.T) {
	dir := filepath.Join(tree(t), "profiled")
	testenv.Must(profile.Run(t.Context(), profile.Options{Dir: dir}))
	if testenv.Running(testenv.Must(strconv.Atoi(read(dir, "child.txt")))) {
		t.Error("it is still running")
	}
}
