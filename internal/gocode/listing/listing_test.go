package listing

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
)

const program = `package main
func fill(s []int, n int) []int {
	for i := 0; i < n; i++ {
		s = append(s, s[i])
	}
	return s
}
`

var unlabelled = regexp.MustCompile(`^[JB][A-Z.]* (.*, )?\$?-?\d+(\(PC\))?$`)

func compileFor(t *testing.T, arch string) Function {
	dir, system := t.TempDir(), "linux"
	if arch == "wasm" {
		system = "js"
	}
	testenv.WriteFile(t, filepath.Join(dir, "own.go"), program)
	compiler := strings.TrimSpace(string(testenv.Must(gotool.Output(t.Context(), dir, nil, "tool", "-n", "compile"))))
	cmd := exec.Command(compiler, "-p=main", "-S", "own.go")
	cmd.Dir, cmd.Env = dir, []string{"GOOS=" + system, "GOARCH=" + arch}
	return Parse(string(testenv.Must(cmd.Output())), "own.go")[0]
}

func TestEveryArchitecture(t *testing.T) {
	for _, arch := range sim.Architectures() {
		f, jumps, calls := compileFor(t, arch), 0, map[string]Instruction{}
		for _, i := range f.Instructions {
			calls[i.RuntimeCall()] = i
			if i.Target != "" {
				jumps++
			}
			lands := slices.ContainsFunc(f.Instructions, func(to Instruction) bool { return to.Label == i.Target })
			if unlabelled.MatchString(i.Text) || !lands || !strings.HasSuffix(i.Text, i.Target) {
				t.Errorf("%s: %q cannot be followed", arch, i.Text)
			}
		}
		if jumps < 4 && arch != "wasm" { // which has blocks in place of jumps
			t.Errorf("%s: %d jumps", arch, jumps)
		}
		if grow, check := calls["growslice"], calls["morestack_noctxt"]; grow.Line != 4 || grow.Part != "" ||
			check.Line != 0 ||
			check.Part == "" {
			t.Errorf("%s: growslice is %+v, and morestack is %+v", arch, grow, check)
		}
	}
}
