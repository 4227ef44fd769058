// Package testenv holds what the project's tests share.
package testenv

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/sim"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// Must returns v, and panics if there is an error.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Golden compares got with testdata/name, or rewrites that file under -update.
func Golden(t testing.TB, name string, got []byte) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		WriteFile(t, path, string(got))
	}
	if diff := cmp.Diff(string(Must(os.ReadFile(path))), string(got)); diff != "" {
		t.Errorf("%s differs (-want +got); if that is intended, run the test with -update:\n%s", path, diff)
	}
}

// WriteFile writes a file and the folders above it.
func WriteFile(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// Unpack writes an archive's files into a new folder, and returns that.
func Unpack(t testing.TB, archive *txtar.Archive) string {
	t.Helper()
	dir := t.TempDir()
	for _, f := range archive.Files {
		WriteFile(t, filepath.Join(dir, f.Name), string(f.Data))
	}
	return dir
}

// WantError fails the test unless err is one line that contains cause.
func WantError(t testing.TB, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "\n") {
		t.Errorf("error = %v, want one line with %q", err, cause)
	}
}

// Missing skips a test for want of something on this machine. In CI it fails.
func Missing(t testing.TB, how string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(how)
	}
	t.Skip(how)
}

// Toolchain is a Go installation.
type Toolchain struct {
	Root    string
	Release sim.Release
}

// Toolchains returns the installation on PATH, then those whose roots are
// listed in SLICELAB_TOOLCHAINS.
func Toolchains(t testing.TB) (all []Toolchain) {
	t.Helper()
	others := filepath.SplitList(os.Getenv("SLICELAB_TOOLCHAINS"))
	if len(others) == 0 && os.Getenv("CI") != "" {
		t.Fatal("CI must list other Go installations in SLICELAB_TOOLCHAINS")
	}
	running := strings.TrimSpace(string(Must(exec.Command("go", "env", "GOROOT").Output())))
	for _, root := range append([]string{running}, others...) {
		version := strings.Fields(string(Must(os.ReadFile(filepath.Join(root, "VERSION")))))[0]
		all = append(all, Toolchain{root, Must(sim.ParseRelease(version))})
	}
	return all
}

// Run runs a one-file program for an architecture and returns what it prints.
func (c Toolchain) Run(t testing.TB, arch, file string, args ...string) string {
	t.Helper()
	cmd := exec.Command(filepath.Join(c.Root, "bin", "go"), append([]string{"run", file}, args...)...)
	cmd.Env = append(os.Environ(), "GOROOT="+c.Root, "GOARCH="+arch,
		"GOENV=off", "GOFLAGS=", "GO111MODULE=off", "GOTOOLCHAIN=local", "CGO_ENABLED=0")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("Go %v %s: %v\n%s", c.Release, arch, err, out)
	}
	return string(out)
}

// Running reports whether a process is alive and is still so a moment later.
func Running(pid int) bool {
	for range 50 {
		state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output() // it fails if there is none
		if len(state) == 0 || state[0] == 'Z' {
			return false
		}
		time.Sleep(100 * time.Millisecond)
	}
	return true
}
