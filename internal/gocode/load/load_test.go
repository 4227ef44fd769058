package load_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/testenv"
)

// folder writes pairs of a name and a text.
func folder(t *testing.T, files ...string) string {
	dir := testenv.Must(filepath.EvalSymlinks(t.TempDir()))
	for i := 0; i < len(files); i += 2 {
		testenv.WriteFile(t, filepath.Join(dir, files[i]), files[i+1])
	}
	return dir
}

const goMod = "module m\ngo 1.22\n"

func TestErrorsAreOneLine(t *testing.T) {
	for want, files := range map[string][]string{
		"not in a Go module":             {"a.go", "package a"},
		"sub/a.go:3: undefined: y":       {"go.mod", goMod, "sub/a.go", "package a\n\nvar x = y\n"},
		"a_test.go:2: syntax error":      {"go.mod", goMod, "a.go", "package a", "a_test.go", "package a\nfunc f() { if }\n"},
		"a.go:2: package m/gone":         {"go.mod", goMod, "a.go", "package a\nimport _ \"m/gone\"\n"},
		"go.mod:3: unknown directive":    {"go.mod", goMod + "requires x\n", "a.go", "package a"},
		"no Go package matches ./... in": {"go.mod", goMod},
	} {
		_, err := load.Packages(t.Context(),
			load.Config{Dir: folder(t, files...), Patterns: []string{"./..."}, Tests: true})
		testenv.WantError(t, err, want)
	}
	_, err := load.Packages(t.Context(), load.Config{Dir: filepath.Join(t.TempDir(), "gone")})
	testenv.WantError(t, err, "there is no folder")
}

func TestSourcesStandInForTheDisk(t *testing.T) {
	dir := folder(t, "go.mod", goMod, "lib/lib.go", "package lib\nconst Word = \"hello\"\n")
	path := filepath.Join(dir, "virtual", "main.go")
	loadBody := func(body string) (*load.Module, error) {
		source := "package main\nimport \"m/lib\"\nfunc main() { " + body + " }\n"
		return load.Packages(t.Context(),
			load.Config{Dir: dir, Patterns: []string{path}, Sources: map[string][]byte{path: []byte(source)}})
	}
	_, err := loadBody("print(lib.Nothing)")
	if got, ok := errors.AsType[*load.BuildError](err); !ok || got.File != "virtual/main.go" || got.Line != 3 {
		t.Errorf("error = %v, want one at virtual/main.go:3", err)
	}
	m := testenv.Must(loadBody("print(lib.Word)"))
	overlay := testenv.Must(m.Overlay(nil))
	if got := testenv.Must(
		exec.Command(testenv.Must(overlay.Build(t.Context(), path))).CombinedOutput(),
	); string(got) != "hello" ||
		len(m.Files) != 2 {
		t.Errorf("printed %q from %d files", got, len(m.Files))
	}
	overlay.Close()
	if _, err := os.Stat(overlay.Dir); err == nil {
		t.Error("Close left the folder")
	}
}

func TestAWorkspaceIsLoadedFromItsRoot(t *testing.T) {
	dir := folder(t, "go.work", "go 1.22\nuse (\n./a\n./b\n)\n", "a/go.mod", "module a\ngo 1.22\n", "a/a.go",
		"package a", "b/go.mod", "module b\ngo 1.15\n", "b/b.go", "package b")
	m := testenv.Must(load.Packages(t.Context(), load.Config{Dir: dir, Patterns: []string{"./..."}}))
	var got []string
	for _, f := range m.Files {
		got = append(got, f.Name+" "+f.Go)
	}
	if diff := cmp.Diff([]string{"a/a.go go1.22", "b/b.go go1.15"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestANewerToolchainIsRead(t *testing.T) {
	toolchains := testenv.Toolchains(t)
	newest := toolchains[0]
	for _, c := range toolchains {
		if c.Release > newest.Release {
			newest = c
		}
	}
	t.Setenv("PATH", filepath.Join(newest.Root, "bin")+string(filepath.ListSeparator)+os.Getenv("PATH"))
	source := "package main\nimport \"math/rand/v2\"\nvar order = rand.Perm(3)\nfunc main() {}\n"
	if newest.Release >= 27 {
		source += "type T struct{}\nfunc (T) Generic[E any](e E) {}\n"
	}
	m := testenv.Must(load.Program(t.Context(), load.Config{Dir: t.TempDir()}, []byte(source)))
	if got := m.Files[0].Types.Scope().
		Lookup("order").
		Type().
		String(); got != "[]int" ||
		m.Target.Go != newest.Release {
		t.Errorf("type %s on %v, want []int on %v", got, m.Target, newest.Release)
	}
}

func TestSplitTestFlags(t *testing.T) {
	got := testenv.Must(
		load.SplitTestFlags(strings.Fields("-run X --tags=a,b -race -v -cover -test.count 2 -golden dir -args -run")),
	)
	want := load.TestFlags{
		Build: []string{
			"-tags=a,b",
			"-race",
		},
		Binary: []string{"-test.run=X", "-test.v", "-test.count=2"},
		Custom: []string{"-golden", "dir", "-run"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for args, cause := range map[string]string{"-run": "needs a value", "./...": "packages go before", "-fuzz=F": "cannot be used"} {
		_, err := load.SplitTestFlags([]string{args})
		testenv.WantError(t, err, cause)
	}
}
