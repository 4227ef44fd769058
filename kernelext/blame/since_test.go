package blame_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/blame"
)

func TestSinceTriesOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	dir := module(t, `-- lib/lib.go --
package lib
import "slices"
func Old(xs []int) int { slices.Sort(xs); return xs[0] }
type T struct{}
func (T) Least(xs []int) int { return least(xs) }
func least(xs []int) int {
	xs = slices.Clone(xs)
	slices.Sort(xs)
	return xs[0]
}
-- lib/lib_test.go --
package lib
import "testing"
func TestUnreached(t *testing.T) { Old([]int{2, 1}); t.Fail() }
-- m_test.go --
package m
import ("testing"; "m/lib")
var leaster interface{ Least([]int) int } = lib.T{}
func TestThroughAnInterface(t *testing.T) { leaster.Least([]int{2, 1}); lib.Old([]int{2, 1}) }
func TestUnreached(t *testing.T) { t.Fail() }`)
	_, err := blame.Run(t.Context(), blame.Options{Dir: dir, Since: "HEAD"})
	testenv.WantError(t, err, "needs a git repository")
	commit := exec.Command("sh", "-c",
		"git init -q && git add . && git -c user.name=n -c user.email=n@example.com commit -qm first")
	commit.Dir = dir
	testenv.Must(commit.Output())
	_, err = blame.Run(t.Context(), blame.Options{Dir: dir, Since: "--output=x"})
	testenv.WantError(t, err, `git knows no commit "--output=x"`)
	if r := testenv.Must(blame.Run(t.Context(), blame.Options{Dir: dir, Since: "HEAD"})); r.Runs != 0 ||
		*r.Since != (blame.Since{Ref: "HEAD"}) {
		t.Errorf("%d runs for %+v", r.Runs, r.Since)
	}

	path := filepath.Join(dir, "lib/lib.go")
	testenv.WriteFile(t, path,
		strings.Replace(string(testenv.Must(os.ReadFile(path))), "\txs = slices.Clone(xs)\n", "", 1))
	r := testenv.Must(blame.Run(t.Context(), blame.Options{Dir: dir, Since: "HEAD"}))
	if got := fmt.Sprint(conclusions(r), *r.Since, r.Passed,
		r.Failed); got != "[lib/lib.go:7 in-place argument] {HEAD 1 1} 1 0" {
		t.Error(got)
	}
}
