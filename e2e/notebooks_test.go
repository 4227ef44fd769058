//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
)

func TestCheckCatchesAChangedCapacity(t *testing.T) {
	t.Parallel()
	path := writeNotebook(t, filepath.Join(t.TempDir(), "what's this?.ipynb"), importHelpers,
		"%%\r\nkernelext.Inspect([]int{1})\r\nfmt.Println(time.Since(time.Now()))",
		"%%\nkernelext.Explain[int64](512, 512, 1, kernelext.SaveAs(\"why.csv\"))")
	testenv.WriteFile(t, path, "\uFEFF"+strings.ReplaceAll(read(path), "\n", "\r\n"))
	shared.expect(t, 0, "run", path, "-o", path)
	table := filepath.Join(filepath.Dir(path), "why.csv")
	testenv.WriteFile(t, table, read(table)+"my note")
	shared.expect(t, 0, "check", path)
	contains(t, read(table), "my note")

	older := strings.NewReplacer("cap 848", "cap 1,024", "Go 1.26", "Go 1.17", "Go 1.27", "Go 1.17").Replace(read(path))
	testenv.WriteFile(t, path, older)
	said := shared.expect(t, 1, "check", path)
	contains(t, said, "cell 3 (kernelext.Explain", "saved with Go 1.17", "1,024 became 848")
	if strings.Contains(said, "cell 2") || read(path) != older {
		t.Errorf("check blamed a label or changed its input:\n%s", said)
	}
}

func TestFailedOrInterruptedRunDamagesNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	failing := writeNotebook(t, filepath.Join(dir, "failing.ipynb"), "%%\nfmt.Println(1)", "%%\nmissing()",
		"!touch reached")
	slow := writeNotebook(t, filepath.Join(dir, "slow.ipynb"),
		"%%\nos.WriteFile(\"started\", nil, 0o644)\ntime.Sleep(time.Hour)")
	before := read(failing) + read(slow)
	contains(t, shared.expect(t, 1, "run", failing, "-o", failing), "cell 2 (missing()) failed", "undefined: missing")

	exits := writeNotebook(t, filepath.Join(t.TempDir(), "exits.ipynb"), "%%\nos.Exit(3)")
	contains(t, shared.expect(t, 1, "run", exits, "-o", exits), "failed: exit status 3\n")

	endless := writeNotebook(t, filepath.Join(t.TempDir(), "endless.ipynb"), "%%\nfor {}")
	contains(t, shared.expect(t, 1, "run", endless, "-o", endless, "--timeout", "2"),
		"cell 1 (for {}) was stopped after 2s")

	cmd := shared.command("run", slow, "-o", slow)
	var said strings.Builder
	cmd.Stderr = &said
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the cell starts", func() bool { return os.Remove(filepath.Join(dir, "started")) == nil })
	processes := descendants(cmd.Process.Pid)
	if err := cmd.Process.Signal(syscall.SIGINT); err != nil || cmd.Wait() == nil {
		t.Errorf("the run was not interrupted: %v", err)
	}
	contains(t, said.String(), "[1/1] os.WriteFile", "cell 1 (os.WriteFile(\"started\", nil, 0o644)) was interrupted")
	for _, pid := range processes {
		if testenv.Running(pid) {
			t.Errorf("process %d is left", pid)
		}
	}
	if files := testenv.Must(os.ReadDir(dir)); len(files) != 2 || read(failing)+read(slow) != before {
		t.Errorf("the folder now holds %v", files)
	}
}

func TestRunKeepsAnEditAndGivesNoInput(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := writeNotebook(t, filepath.Join(dir, "nb.ipynb"),
		"var input, _ = io.ReadAll(os.Stdin)\n%%\nfmt.Println(fmt.Scan(new(int)))",
		"%test\nfunc TestInput(t *testing.T) { fmt.Println(len(input), \"bytes\") }", "!echo my edit >nb.ipynb")
	contains(t, shared.expect(t, 1, "run", path, "-o", path), "[3/3] !echo", "was changed in the meantime",
		"nb.run1.ipynb")
	contains(t, read(filepath.Join(dir, "nb.run1.ipynb")), "0 EOF", "0 bytes")
	if got := read(path); got != "my edit\n" {
		t.Errorf("the edit became %.100q", got)
	}
}
