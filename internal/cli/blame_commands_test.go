package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/testenv"
)

func inShell(t *testing.T, script string) string {
	t.Helper()
	out, err := exec.Command("sh", "-ec", script).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func TestBlamesPatchAppliesAsPrintedAndLeavesCallersAlone(t *testing.T) {
	archive := testenv.Must(txtar.ParseFile("testdata/blame-callers.txtar"))
	for i := range archive.Files {
		archive.Files[i].Name = filepath.Join("my module", archive.Files[i].Name)
	}
	t.Chdir(testenv.Unpack(t, archive))
	inShell(t, "git init -q; ln -s 'my module' link")
	stdout, stderr, status := slicelab("blame -C link . --patch \"it's.patch\"")
	for _, want := range []string{"fixes 1 line", "fix at demo.go:11. It hides a write", "fix at demo.go:19. It hides a write"} {
		if status != 3 || !strings.Contains(stdout, want) {
			t.Fatalf("status %d, and no %q in:\n%s%s", status, want, stdout, stderr)
		}
	}
	inShell(t, regexp.MustCompile(`(?m)^git .*`).FindString(stdout))
	if fixed := string(testenv.Must(os.ReadFile("link/demo.go"))); !strings.Contains(fixed,
		"append(slices.Clip(q.ids), id)") {
		t.Errorf("the patch was not applied:\n%s", fixed)
	}
	if got := inShell(t, "go run -C link ./app"); got != "[0.25 0.75] [1 2 3] card ****\n" {
		t.Errorf("with the patch, the program prints %s", got)
	}
}

func TestBlamesTraceCommandRunsAsPrinted(t *testing.T) {
	t.Chdir(testenv.Unpack(t, txtar.Parse([]byte(`-- my module/go.mod --
module m
go 1.22
-- my module/list/list.go --
package list
func Add(xs []int, x int) { xs = append(xs, x) }
-- my module/list/list_test.go --
//go:build extra
package list
import "testing"
func TestAdd(t *testing.T) {
	xs := []int{1}
	if Add(xs, 2); len(xs) != 2 { t.Error(xs) }
}
func TestAddTwice(t *testing.T) {}
`))))
	stdout, stderr, _ := slicelab("blame -C 'my module' -- -tags extra -run Add -short")
	command := regexp.MustCompile(`(?m)^slicelab (trace .*)`).FindStringSubmatch(stdout)
	if command == nil {
		t.Fatalf("no command in:\n%s%s", stdout, stderr)
	}
	if stdout, stderr, status := slicelab(command[1]); status != 0 || !strings.Contains(stdout, "lost-append") {
		t.Errorf("%s: status %d:\n%s%s", command[0], status, stdout, stderr)
	}
}
