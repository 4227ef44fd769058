package kernelext_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext"
)

// shop writes out the module in testdata/shop.txtar.
func shop(t *testing.T) string {
	return testenv.Unpack(t, testenv.Must(txtar.ParseFile("testdata/shop.txtar")))
}

// wantShown checks a helper's text for parts. One that starts with "!" must be missing.
func wantShown(t *testing.T, show func(), parts ...string) {
	t.Helper()
	got := printed(show)
	for _, part := range parts {
		if text, absent := strings.CutPrefix(part, "!"); strings.Contains(got, text) == absent {
			t.Errorf("want %q in:\n%s", part, got)
		}
	}
}

func TestTraceOptions(t *testing.T) {
	file := filepath.Join(shop(t), "siblings", "main.go")
	wantShown(t, func() { kernelext.TraceFile(file) }, "as written: [2] [2]", "as fixed:   [1] [2]")
	wantShown(t, func() { kernelext.TraceFile(file, kernelext.NoCures()) }, "[2] [2]", "!as fixed")
	wantShown(t, func() { kernelext.Trace("for {}", kernelext.TimeLimit(300*time.Millisecond)) }, "300ms")
}

func TestATraceStartsWhereItIsTold(t *testing.T) {
	show := func() {
		kernelext.Trace("s := []int{1, 2}\nt := s[:1]\nfmt.Println(s, t)", kernelext.StartAt("2"), kernelext.NoCures())
	}
	wantShown(t, show, "after line 2", "!after line 1")
}

func TestFindTheBugHoldsBackTheFindings(t *testing.T) {
	page := filepath.Join(t.TempDir(), "trace.html")
	wantShown(t, func() {
		kernelext.Trace("s := []int{1, 2, 3}\nt := append(s[:1], 9)\nfmt.Println(s, t)",
			kernelext.FindTheBug(), kernelext.SaveAs(page))
	}, "[1 9 3] [1 9]", "!finding", "!overwrite")
	before, _, found := strings.Cut(string(testenv.Must(os.ReadFile(page))), "overwrite, line 2")
	if !found || strings.Count(before, "<details") <= strings.Count(before, "</details>") {
		t.Error("the page does not have the finding in a fold")
	}
}

func TestSinceLeavesOutWhatHasNotChanged(t *testing.T) {
	dir := shop(t)
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "Start"}} {
		git := exec.Command("git",
			append([]string{"-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"},
				args...)...)
		git.Dir = dir
		testenv.Must(git.Output())
	}
	wantShown(t, func() { kernelext.Blame(dir, kernelext.Packages("./cart"), kernelext.Since("HEAD")) },
		"changed since HEAD", "!TestPush")
}

func TestBlameOptions(t *testing.T) {
	dir, only := shop(t), kernelext.Packages("./cart")
	wantShown(t, func() { kernelext.Blame(dir, only) }, "TestPush", "!stack.go:4")
	patch := filepath.Join(t.TempDir(), "cures.patch")
	wantShown(t, func() {
		kernelext.Blame(dir, only, kernelext.Dependencies("example.com/stack"), kernelext.Patch(patch))
	}, "TestPush", "stack.go:4")
	if written := string(testenv.Must(os.ReadFile(patch))); !strings.Contains(written, "stack.go\n@@") {
		t.Errorf("the patch is:\n%s", written)
	}
	wantShown(t, func() { kernelext.Blame(dir, only, kernelext.TestFlags("-run", "TestEmpty")) }, "!TestPush")
}

func TestProfileOptions(t *testing.T) {
	dir, only := shop(t), kernelext.Packages("./rows")
	wantShown(t, func() { kernelext.Profile(dir, only, kernelext.RunMain("a", "b", "c")) }, "the program",
		"3,000 allocations")
	saved := filepath.Join(t.TempDir(), "heap.pprof")
	testenv.Must(
		gotool.Output(t.Context(), dir, nil, "test", "-o", saved+".test", "-memprofilerate=1", "-memprofile", saved,
			"./rows"),
	)
	wantShown(t, func() { kernelext.Profile(dir, only, kernelext.FromProfile(saved)) }, "heap.pprof",
		"leave it: costs bytes")
	wantShown(t, func() { kernelext.Profile(dir, only, kernelext.FromProfile(saved), kernelext.Trade(1000)) },
		"Advice: start at")
	from := kernelext.FromProfile(saved)
	wantShown(t, func() { kernelext.Profile(dir, only, from, kernelext.ByBytesInUse(), kernelext.ComparedWith(saved)) },
		"Since heap.pprof, the bytes in use went from", "No slice or string changed")
	wantShown(t, func() { kernelext.Profile(dir, only, from, kernelext.ByBytesInUse()) },
		"in use when the profile was written")
	wantShown(t, func() { kernelext.Profile(dir, only, from, kernelext.AtSite("main_test.go:17")) },
		"At rows/main_test.go:17 in TestName")
}
