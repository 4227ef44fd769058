package profile_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/profile"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

var all = flag.Bool("all", false, "also run the proofs that take long")

// long marks a test that builds and runs many versions of a module.
func long(t *testing.T) {
	if t.Parallel(); !*all {
		t.Skip("it takes long: add -all")
	}
}

// module writes out testdata/name.txtar, with pairs of old and new text replaced.
func module(t testing.TB, name string, replace ...string) string {
	archive := testenv.Must(txtar.ParseFile(filepath.Join("testdata", name+".txtar")))
	for i, f := range archive.Files {
		archive.Files[i].Data = []byte(strings.NewReplacer(replace...).Replace(string(f.Data)))
	}
	return testenv.Unpack(t, archive)
}

func run(t testing.TB, o profile.Options) report.Report {
	t.Helper()
	r, err := profile.Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func command(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func text(dir, name string) string {
	return string(testenv.Must(os.ReadFile(filepath.Join(dir, name))))
}

// apply applies a patch as a user would.
func apply(t *testing.T, dir, diff string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "appends.patch")
	testenv.WriteFile(t, file, diff)
	command(t, dir, "git", "apply", file)
}

// siteOf returns the first site of a function that grows a slice.
func siteOf(t *testing.T, r report.Report, function string) report.Site {
	t.Helper()
	for _, s := range r.Sites {
		if s.Function == function && s.Via.Grows() {
			return s
		}
	}
	t.Fatalf("there is no site in %s", function)
	return report.Site{}
}

func wantPredicted(t *testing.T, s report.Site) {
	t.Helper()
	near := func(a, b int64) bool { return 100*max(a-b, b-a) <= b }
	predicted, trial := s.Advice.Predicted, s.Advice.Trial
	if trial == nil || trial.Verdict != report.Proven || !near(predicted.Bytes, trial.After.Bytes) ||
		!near(predicted.Allocations, trial.After.Allocations) {
		t.Errorf("%v: predicted %+v, and the trial gave %+v", s.Place, predicted, trial)
	}
}
