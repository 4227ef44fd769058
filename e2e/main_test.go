//go:build unix

// Package e2e tests the built command against real Jupyter, gonb and Chromium.
package e2e

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
)

const importHelpers = `import "github.com/slicelab/slicelab/kernelext"`

// installation is a binary and the folders that it sets up.
type installation struct {
	binary, home string
	env          []string
}

// shared is kept in the user's cache between runs, apart from any lab in real use.
var shared installation

// afterAll stops what the tests share.
var (
	afterAll []func()
	sharing  sync.Mutex
)

// once starts something at its first use, and stops it after the last test.
func once[T any](start func() (it T, stop func(), err error)) func(testing.TB) T {
	started := sync.OnceValues(func() (T, error) {
		it, stop, err := start()
		if err == nil {
			sharing.Lock()
			defer sharing.Unlock()
			afterAll = append(afterAll, stop)
		}
		return it, err
	})
	return func(t testing.TB) T {
		t.Helper()
		it, err := started()
		if err != nil {
			t.Fatal(err)
		}
		return it
	}
}

var slow = flag.Bool("slow", false,
	"also run the tests named TestSlow…: whole installations, JupyterHub, completion and the lessons' answers")

func slowTest(t *testing.T) {
	if !*slow {
		t.Skip("it runs with -slow, as in .ci/run")
	}
}

func TestMain(m *testing.M) {
	cache := cmp.Or(os.Getenv("SLICELAB_TEST_LAB"), filepath.Join(testenv.Must(os.UserCacheDir()), "slicelab-test"))
	shared = installation{binary: filepath.Join(cache, "slicelab"), home: filepath.Join(cache, "home 实验")}
	for _, cmd := range []*exec.Cmd{exec.Command("go", "build", "-o", shared.binary, ".."), shared.command("install")} {
		if out, err := cmd.CombinedOutput(); err != nil {
			fmt.Printf("%v: %v\n%s", cmd, err, out)
			os.Exit(1)
		}
	}
	defer func() {
		for _, stop := range afterAll {
			stop()
		}
	}()
	m.Run()
}

func (in installation) path(parts ...string) string {
	return filepath.Join(in.home, filepath.Join(parts...))
}

func (in installation) with(env ...string) installation {
	in.env = append(in.env[:len(in.env):len(in.env)], env...)
	return in
}

func (in installation) command(args ...string) *exec.Cmd {
	cmd := exec.Command(in.binary, args...)
	cmd.Env = append(append(os.Environ(), "SLICELAB_HOME="+in.home, "JUPYTER_DATA_DIR="+in.path("jupyter"),
		"JUPYTER_CONFIG_DIR="+in.path("config"), "JUPYTER_TOKEN=", "JUPYTER_RUNTIME_DIR="), in.env...)
	return cmd
}

// expect runs the command, checks its exit status, and returns all that it printed.
func (in installation) expect(t testing.TB, status int, args ...string) string {
	t.Helper()
	cmd := in.command(args...)
	out, err := cmd.CombinedOutput()
	if exit := (*exec.ExitError)(nil); err != nil && !errors.As(err, &exit) || cmd.ProcessState.ExitCode() != status {
		t.Fatalf("slicelab %s: %v, want status %d\n%s", strings.Join(args, " "), err, status, out)
	}
	return string(out)
}

// jupyter returns the command that runs a Jupyter program of the shared installation.
func jupyter(program string) []string {
	var chosen map[string][]string
	if err := json.Unmarshal([]byte(read(shared.path("runtime", "jupyter", "choice.json"))), &chosen); err != nil {
		panic(err)
	}
	return chosen[program]
}

// fresh returns an empty home, with the shared Jupyter on PATH.
func fresh(t testing.TB) installation {
	bin := t.TempDir()
	for name, program := range map[string]string{"jupyter-lab": "Lab", "jupyter-nbconvert": "NBConvert"} {
		script := fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\"\n", strings.Join(jupyter(program), "' '"))
		if err := os.WriteFile(filepath.Join(bin, name), []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return installation{shared.binary, t.TempDir(), []string{"PATH=" + bin + ":" + os.Getenv("PATH")}}
}

func read(path string) string { return string(testenv.Must(os.ReadFile(path))) }

func contains(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%.3000s", want, text)
		}
	}
}

// writeNotebook writes code cells as a stock gonb kernel would have saved them.
func writeNotebook(t testing.TB, path string, sources ...string) string {
	var cells []any
	for i, source := range sources {
		cells = append(cells, map[string]any{"cell_type": "code", "id": fmt.Sprint("c", i), "source": source,
			"metadata": struct{}{}, "outputs": []any{}, "execution_count": nil})
	}
	testenv.WriteFile(
		t,
		path,
		string(testenv.Must(json.MarshalIndent(map[string]any{
			"nbformat":       4,
			"nbformat_minor": 5,
			"cells":          cells,
			"metadata": map[string]any{
				"kernelspec": map[string]string{"name": "gonb", "display_name": "Go (gonb)"},
			},
		}, "", " "))),
	)
	return path
}
