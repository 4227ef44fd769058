package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
)

func TestBlameExitStatus(t *testing.T) {
	const median = "blame -C ../../kernelext/blame/testdata/median "
	untested := t.TempDir()
	testenv.WriteFile(t, filepath.Join(untested, "go.mod"), "module m\n")
	testenv.WriteFile(t, filepath.Join(untested, "m.go"), "package m\n")
	for _, c := range []struct {
		line, says string
		status     int
	}{
		{median + "--format csv . -- -run Median", "median.go,7,in-place,false", 3},
		{median + "-- -run None", "no test ran", 0},
		{"blame -C " + untested, "no test files", 0},
		{median + "./missing", "directory not found", 1},
		{median + "-run Median", "go after --", 1},
		{"blame -C " + untested + " --format sarif", `"results": []`, 0},
		{"blame -C " + untested + " --format Markdown", "## Blame: no test was run", 0},
		// These fail before the search, which would complain of the folder.
		{"blame -C missing --format yaml", "markdown, sarif", 1},
		{"blame -C missing -o missing/report.md", "cannot write", 1},
		{"blame -C missing --patch ./...", "the patch needs a file", 1},
		{"blame -C missing --patch a.go", "no place for the patch", 1},
	} {
		if stdout, stderr, status := slicelab(c.line); status != c.status || !strings.Contains(stdout+stderr, c.says) {
			t.Errorf("slicelab %s: status %d, want %d and %q in:\n%s%s", c.line, status, c.status, c.says, stdout,
				stderr)
		}
	}
}
