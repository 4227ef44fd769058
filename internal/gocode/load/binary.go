package load

import (
	"path"
	"regexp"
	"runtime"
)

var majorVersion = regexp.MustCompile(`/v([2-9]|[1-9]\d+)$`)

// testBinaryName is the name that go test -c gives to a package's binary.
func testBinaryName(importPath string) string {
	name := path.Base(majorVersion.ReplaceAllString(importPath, "")) + ".test"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return name
}

// QuickLink leaves out debugging data, as go test does for a binary that it runs
// itself, unless the user has flags for the linker.
func (m *Module) QuickLink() []string {
	if m.hasFlag("ldflags") {
		return nil
	}
	return []string{"-ldflags=-s -w"}
}
