//go:build unix

package e2e

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
)

func descendants(pid int) (all []int) {
	out, _ := exec.Command("pgrep", "-P", strconv.Itoa(pid)).Output() // it fails if there are none
	for field := range strings.FieldsSeq(string(out)) {
		child := testenv.Must(strconv.Atoi(field))
		all = append(append(all, child), descendants(child)...)
	}
	return all
}

func (s *server) startEndlessTrace(t *testing.T) {
	started := filepath.Join(t.TempDir(), "started")
	s.startKernel(t, "slicelab").
		start(fmt.Sprintf("%s\n%%%%\nkernelext.Trace(`os.WriteFile(%q, nil, 0o644); time.Sleep(time.Hour)`)", importHelpers, started))
	eventually(t, "the traced program starts", func() bool { _, err := os.Stat(started); return err == nil })
}

func TestServerIsPrivateAndCtrlCLeavesNothing(t *testing.T) {
	t.Parallel()
	taken := testenv.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer taken.Close()
	_, port, _ := strings.Cut(taken.Addr().String(), ":")
	config, dir, scratch := t.TempDir(), t.TempDir(), t.TempDir()
	for _, name := range []string{"jupyter_server_config.py", "jupyter_lab_config.py"} {
		testenv.WriteFile(t, filepath.Join(config, name), "c.IdentityProvider.token = ''\nc.ServerApp.token = ''\n")
	}
	s := shared.with("JUPYTER_CONFIG_DIR="+config, "TMPDIR="+scratch).serve(t, dir, "--port="+port)
	response, err := http.Get(s.url + "api/contents")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusForbidden || strings.Contains(s.url, port) {
		t.Errorf("%s answered %s with no token", s.url, response.Status)
	}
	s.startEndlessTrace(t)
	processes := descendants(s.cmd.Process.Pid)
	if err := s.interrupt(); err != nil || len(processes) < 6 {
		t.Errorf("%v, with processes %v", err, processes)
	}
	for _, pid := range processes {
		if testenv.Running(pid) {
			t.Errorf("process %d is left", pid)
		}
	}
	if left := testenv.Must(filepath.Glob(filepath.Join(scratch, "slicelab*"))); left != nil {
		t.Errorf("left behind: %v", left)
	}
}

// kill ends a process with no chance to clean up, and waits for those below it to end too.
func kill(t *testing.T, pid int) {
	below := descendants(pid)
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil || len(below) == 0 {
		t.Fatalf("%v, with processes %v", err, below)
	}
	eventually(t, fmt.Sprint("these processes end: ", below),
		func() bool { return !slices.ContainsFunc(below, testenv.Running) })
}

func TestKernelEndsWithJupyter(t *testing.T) {
	t.Parallel()
	s := shared.with("TMPDIR="+t.TempDir()).serve(t, t.TempDir())
	s.startEndlessTrace(t)
	kill(t, descendants(s.cmd.Process.Pid)[0])
}

func TestGoplsEndsWithKernel(t *testing.T) {
	t.Parallel()
	// Jupyter still reaps the dead kernel, but starts no other that would race with the clean-up.
	s := shared.with("TMPDIR="+t.TempDir()).serve(t, t.TempDir(), "--", "--KernelRestarter.restart_limit=0")
	k := s.startKernel(t, "slicelab")
	kill(t, testenv.Must(strconv.Atoi(strings.TrimSpace(k.run("ok", "!echo $SLICELAB_KERNEL").text))))
}
