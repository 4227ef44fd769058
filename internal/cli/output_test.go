package cli

import (
	"strings"
	"testing"
)

// The folder has no module and no file, so any work would end in another error.
func TestAnOutputThatCannotWorkFailsFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, command := range []string{"blame", "profile", "trace gone.go", "verify --go 0", "growth --type gone", "explain --type gone",
		"classes --type gone", "roundup 8", "strategies --from gone"} {
		for flags, cause := range map[string]string{"-o report.doc": "unknown format", "--format yaml": "unknown format", "-o gone/a.json": "cannot write", "-o . --format json": "is a folder"} {
			if _, stderr, status := slicelab(command + " " + flags); status != 1 || !strings.Contains(stderr, cause) {
				t.Errorf("%s %s: status %d, said %q; want %q", command, flags, status, stderr, cause)
			}
		}
	}
}
