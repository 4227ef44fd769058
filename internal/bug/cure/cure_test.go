package cure_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/testenv"
)

const siblings = "\uFEFF" + `//go:build !nothing

package main

import (
	"fmt"
	"runtime"
)

func main() {
	base := make([]int, 1, 4)
	a := append(base, 1)
	b := append(base, 2)
	_, file, line, _ := runtime.Caller(0)
	fmt.Print(a, b, cap(b), " ", file[len(file)-8:], line)
}
`

// The oldest toolchain that can build the switches is the most likely to refuse them.
func TestSwitchOnAnOldGoLine(t *testing.T) {
	toolchains := slices.DeleteFunc(testenv.Toolchains(t), func(c testenv.Toolchain) bool { return c.Release < 21 })
	oldest := slices.MinFunc(toolchains, func(a, b testenv.Toolchain) int { return cmp.Compare(a.Release, b.Release) })
	t.Setenv("PATH", filepath.Join(oldest.Root, "bin")+string(filepath.ListSeparator)+os.Getenv("PATH"))
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "go.mod"), "module old\ngo 1.15\n")
	testenv.WriteFile(t, filepath.Join(dir, "main.go"), siblings)
	m := testenv.Must(load.Packages(t.Context(), load.Config{Dir: dir}))
	sites := cure.Find(m.Files...)
	overlay := testenv.Must(m.Overlay(testenv.Must(cure.Overlay(m, cure.Switches(m, sites)))))
	defer overlay.Close()
	binary := testenv.Must(overlay.Build(t.Context(), "."))
	for want, setting := range map[string]cure.Setting{"[0 2] [0 2] 4 /main.go14": {}, "[0 1] [0 2] 4 /main.go14": {Cured: sites[1:]}} {
		cmd := exec.Command(binary)
		cmd.Env = append(os.Environ(), setting.Env(len(sites))...)
		if got := string(testenv.Must(cmd.Output())); got != want {
			t.Errorf("printed %q, want %q", got, want)
		}
	}
	if _, cured := sites[1].Lines(); cured != "b := append(base[:len(base):len(base)], 2)" {
		t.Errorf("fixed line = %q", cured)
	}
}

func TestAFixIsWhatAReviewerWouldWrite(t *testing.T) {
	const source = `package old

import "bytes"

func  Untidy(b []byte, i int, buffer *bytes.Buffer) ([]byte, []byte) {
	return b[i:i+1], nil
	return buffer.Bytes(), nil
}
`
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "go.mod"), "module old\ngo 1.20\n")
	testenv.WriteFile(t, filepath.Join(dir, "old.go"), source)
	m := testenv.Must(load.Packages(t.Context(), load.Config{Dir: dir}))
	sites := slices.DeleteFunc(cure.Find(m.Files...), func(s *cure.Site) bool { return s.Kind == cure.Returned })
	want := strings.NewReplacer("b[i:i+1]", "b[i : i+1 : i+1]", "buffer.Bytes()", "append([]byte(nil), buffer.Bytes()...)").
		Replace(source)
	if got := string(cure.Cured(sites...)[m.Files[0].Path]); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
