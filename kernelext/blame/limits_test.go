package blame_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/blame"
)

func module(t *testing.T, files string) string {
	dir, _ := unpack(t, txtar.Parse([]byte("-- go.mod --\nmodule m\ngo 1.22\n"+files)))
	return dir
}

func TestOneCulpritAmongManyTakesFewRuns(t *testing.T) {
	t.Parallel()
	const sites, culprit = 512, 377
	var code strings.Builder
	code.WriteString("-- m.go --\npackage m\nfunc All(harmless, shared []int) {\n")
	for i := range sites {
		fmt.Fprintf(&code, "_ = append(%s, 1)\n", map[bool]string{false: "harmless", true: "shared"}[i == culprit])
	}
	r := testenv.Must(blame.Run(t.Context(), blame.Options{Dir: module(t, code.String()+`}
-- m_test.go --
package m
import "testing"
func TestAll(t *testing.T) {
	xs := []int{0}
	if All(make([]int, 0, 1), xs[:0]); xs[0] != 0 { t.Fail() }
}`)}))
	if len(r.Findings) != 1 || r.Findings[0].Line != culprit+3 || r.Runs > 2*9+20 {
		t.Errorf("%v after %d runs", conclusions(r), r.Runs)
	}
}

func TestADependencyInTheModuleCacheIsTriedOnlyWhenAsked(t *testing.T) {
	var zipped bytes.Buffer
	w := zip.NewWriter(&zipped)
	fmt.Fprint(testenv.Must(w.Create("example.com/lib@v1.0.0/lib.go")),
		"package lib\nfunc Push(xs []int) []int { return append(xs, 1) }\n")
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	proxy := t.TempDir()
	for ext, text := range map[string]string{"zip": zipped.String(), "mod": "module example.com/lib\n", "info": `{"Version":"v1.0.0"}`} {
		testenv.WriteFile(t, filepath.Join(proxy, "example.com/lib/@v/v1.0.0."+ext), text)
	}
	for name, value := range map[string]string{"GOPROXY": "file://" + proxy, "GOMODCACHE": t.TempDir(), "GOFLAGS": "-modcacherw", "GOSUMDB": "off"} {
		t.Setenv(name, value)
	}
	dir := module(t, `require example.com/lib v1.0.0
-- m_test.go --
package m
import ("testing"; "example.com/lib")
func TestPush(t *testing.T) {
	xs := []int{0}
	if lib.Push(xs[:0]); xs[0] != 0 { t.Fail() }
}`)
	testenv.Must(gotool.Output(t.Context(), dir, nil, "mod", "tidy"))
	for want, asked := range map[string][]string{"[TestPush failed no-cure]": nil, "[example.com/lib@v1.0.0/lib.go:2 shared-append]": {"example.com/lib"}} {
		if got := fmt.Sprint(
			conclusions(testenv.Must(blame.Run(t.Context(), blame.Options{Dir: dir, Dependencies: asked}))),
		); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnInterruptLeavesNoProcessAndNoFolder(t *testing.T) {
	dir, temporary := module(t, `-- m_test.go --
package m
import ("fmt"; "os"; "os/exec"; "testing")
func TestSlow(t *testing.T) {
	t.TempDir()
	child := exec.Command("sleep", "600")
	child.Start()
	os.Chdir(os.Getenv("REPORT_TO"))
	os.WriteFile("written", fmt.Append(nil, os.Getpid(), child.Process.Pid), 0o644)
	os.Rename("written", "pids")
	child.Wait()
}`), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	t.Setenv("REPORT_TO", dir)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
			if _, err := os.Stat(filepath.Join(dir, "pids")); err == nil {
				cancel()
			}
		}
	}()
	if _, err := blame.Run(ctx, blame.Options{Dir: dir}); !errors.Is(err, context.Canceled) {
		t.Fatalf("error = %v", err)
	}
	for pid := range strings.FieldsSeq(string(testenv.Must(os.ReadFile(filepath.Join(dir, "pids"))))) {
		if testenv.Running(testenv.Must(strconv.Atoi(pid))) {
			t.Errorf("process %s is left", pid)
		}
	}
	if left := testenv.Must(os.ReadDir(temporary)); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestACureThatLoopsForEverIsStopped(t *testing.T) {
	t.Parallel()
	r := testenv.Must(blame.Run(t.Context(), blame.Options{Dir: module(t, `-- m.go --
package m
func Add(xs []int) { _ = append(xs, 1) }
-- m_test.go --
package m
import ("testing"; "time")
func TestAdd(t *testing.T) {
	xs := []int{0}
	for Add(xs[:0]); xs[0] == 0; { time.Sleep(time.Second) }
	t.Fail()
}`)}))
	if got := fmt.Sprint(conclusions(r)); got != "[TestAdd failed no-cure]" {
		t.Error(got)
	}
}

func TestOnlyAPackageThatRunsATestIsAltered(t *testing.T) {
	t.Parallel()
	dir := module(t, `-- m_test.go --
package m
import "testing"
func TestChosen(*testing.T) {}
-- other/other_test.go --
package other
import "testing"
func TestOther(*testing.T) {}`)
	tools := t.TempDir()
	testenv.WriteFile(
		t,
		filepath.Join(tools, "log.sh"),
		`case "$1 $2" in */link" -o") printf . >> "$0.links"; esac; exec "$@"`,
	)
	flags := []string{"-run=Chosen", "-toolexec=sh " + filepath.Join(tools, "log.sh")}
	r := testenv.Must(blame.Run(t.Context(), blame.Options{Dir: dir, TestFlags: flags}))
	if links := len(testenv.Must(os.ReadFile(filepath.Join(tools, "log.sh.links")))); r.Passed != 1 || links != 3 {
		t.Errorf("%d passed after %d links, want 1 after 3: two as written, and one with switches", r.Passed, links)
	}
}

func TestBadInput(t *testing.T) {
	t.Parallel()
	dir := module(t, "-- m_test.go --\npackage m\nimport \"testing\"\nfunc TestNothing(*testing.T) {}\n")
	for cause, o := range map[string]blame.Options{
		"flag provided but not defined: -rnu": {TestFlags: []string{"-rnu=X"}},
		"takes a duration":                    {TestFlags: []string{"-timeout", "5"}},
		"do not depend on example.com/none":   {Dependencies: []string{"example.com/none"}},
		"ran out before the tests were built": {Timeout: time.Nanosecond},
		"must be positive":                    {Timeout: -1},
	} {
		o.Dir = dir
		_, err := blame.Run(t.Context(), o)
		testenv.WantError(t, err, cause)
	}
}

func TestNoiseNeverEndsInSilenceOrWrongAdvice(t *testing.T) {
	t.Parallel()
	dir, files := unpack(t, testenv.Must(txtar.ParseFile("testdata/courier.txtar")))
	got := conclusions(testenv.Must(blame.Run(t.Context(), blame.Options{Dir: dir})))
	if allowed := append(marked(files), "TestWrite failed flaky"); len(got) == 0 ||
		len(xslices.Without(got, allowed)) > 0 {
		t.Errorf("got %q, want some of %q", got, allowed)
	}
}

func TestALineGetsOneFindingAndWhatNoTestReachesIsListed(t *testing.T) {
	t.Parallel()
	r := testenv.Must(blame.Run(t.Context(), blame.Options{Dir: module(t, `-- m.go --
package m

func Thirds(b []int) (_, _, _ []int) {
	return b[:1], b[1:2], b[2:]
}

func Unused(b []int) []int { return append(b, 1) }
-- m_test.go --
package m
import "testing"
func TestThirds(t *testing.T) { Thirds([]int{1, 2, 3}) }`)}))
	if len(r.Findings) != 1 || r.Findings[0].Cured != "return b[:1:1], b[1:2:2], b[2:]" || len(r.Untested) != 1 ||
		r.Untested[0].Func != "Unused" {
		t.Errorf("findings %+v, untested %v", r.Findings, r.Untested)
	}
}

func TestLinesInFilesWithDigitsInTheirNamesAreToldApart(t *testing.T) {
	t.Parallel()
	r := testenv.Must(blame.Run(t.Context(), blame.Options{Dir: module(t, `-- 2a.go --
package m; func Order(b []int) []int { b[0]++; return b }
-- a.go --
package m`+strings.Repeat("\n", 11)+`func Again(b []int) []int { b[0]++; return b }
-- m_test.go --
package m
import "testing"
func TestBoth(t *testing.T) { Order([]int{1}); Again([]int{1}) }`)}))
	if got := fmt.Sprint(conclusions(r)); got != "[2a.go:1 returned a.go:12 returned]" {
		t.Error(got)
	}
}
