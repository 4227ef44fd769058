package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
)

func TestProfileWritesAPatchAndAReportForStrategies(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "go.mod"), "module m\n\ngo 1.22\n")
	testenv.WriteFile(t, filepath.Join(dir, "main.go"), `package main

import "os"

var kept []string

func main() {
	for range 5000 {
		var args []string
		for _, arg := range os.Args {
			args = append(args, arg)
		}
		kept = args
	}
}
`)
	patch, saved := filepath.Join(dir, "m.patch"), filepath.Join(dir, "m.json")
	for _, c := range []struct {
		line, says string
		status     int
	}{
		{"profile -C " + dir + " --main --rounds 0 --patch " + patch + " -o " + saved + " -- a b c d", "", 0},
		{"strategies --from " + saved + " --site main.go:11", "5,000 slices of []string, of len 5 to 5", 0},
		{"profile -C " + dir + " --main --base " + saved + " --budget 0 -- a b c d", "within the noise", 0},
		{"profile -C " + dir + " --main --base " + saved + " --budget 10% --format markdown -- a b c d e f g h", "| main.go:11 | main | args |", 3},
		{"profile --budget lots --base " + saved, "is neither a share", 1},
		{"profile --budget 5%", "a budget needs an earlier report", 1},
		{"profile --patch ./...", "names packages", 1},
		{"profile --from " + saved, "is cut short or is not a pprof profile", 1},
		{"profile -bench .", "go after --", 1},
	} {
		if stdout, stderr, status := slicelab(c.line); status != c.status || !strings.Contains(stdout+stderr, c.says) {
			t.Errorf("slicelab %s: status %d, want %d and %q in:\n%s%s", c.line, status, c.status, c.says, stdout,
				stderr)
		}
	}
	if diff := string(testenv.Must(os.ReadFile(patch))); !strings.Contains(diff,
		"+\t\targs = slices.Grow(args, len(os.Args))\n") {
		t.Errorf("the patch is:\n%s", diff)
	}
}
