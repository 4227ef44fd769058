// Package jupyter finds or installs JupyterLab, and runs its commands.
package jupyter

import (
	"bytes"
	"context"
	"embed"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/slicelab/slicelab/internal/gocode/proc"
)

// Jupyter is how to start the two programs that slicelab uses.
type Jupyter struct {
	Lab, NBConvert []string
	Data           string `json:"-"` // the folder that holds kernels/slicelab
}

// command asks Jupyter to stop when ctx ends, so that it stops its kernels.
func (j Jupyter) command(ctx context.Context, program []string, args ...string) *exec.Cmd {
	cmd := proc.Command(ctx, program[0], slices.Concat(program[1:], args)...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 20 * time.Second
	// With this, Jupyter finds the kernel wherever it would look by itself.
	cmd.Env = append(os.Environ(), strings.TrimSuffix("JUPYTER_PATH="+j.Data+":"+os.Getenv("JUPYTER_PATH"), ":"))
	return cmd
}

// nbconvert returns a command that reads a notebook, and prints the result.
func (j Jupyter) nbconvert(ctx context.Context, notebook []byte, args ...string) *exec.Cmd {
	cmd := j.command(ctx, j.NBConvert, append(args, "--stdin", "--stdout", "--log-level=ERROR")...)
	cmd.Stdin, cmd.Env = bytes.NewReader(notebook), append(cmd.Env, "LC_ALL=C.UTF-8")
	return cmd
}

// config holds nbconvert's templates, and the settings that keep JupyterLab from asking the web for news.
//
//go:embed config
var config embed.FS

// Any user of the machine may listen to a kernel's outputs on a TCP port, but not on a socket file.
const overSockets = "--KernelManager.transport=ipc"

// makeScratch returns a private folder with a copy of config in it, for the caller to remove.
// Sockets go there too, and their paths must be short, so it cannot be in a home or in TMPDIR.
func makeScratch() (string, error) {
	scratch, err := os.MkdirTemp("/tmp", "slicelab-")
	if err == nil {
		err = os.CopyFS(scratch, config)
	}
	return scratch, err
}

// Convert returns a notebook's cells in a format: html, a fragment of a page; slides, the same in the
// sections of reveal.js; or markdown, which takes of each output the Markdown, or else the text.
func (j Jupyter) Convert(ctx context.Context, format string, notebook []byte) ([]byte, error) {
	scratch, err := makeScratch()
	defer os.RemoveAll(scratch)
	if err != nil {
		return nil, err
	}
	args := []string{"--template-file=export.html.j2", "--no-prompt", "--config=export.py"}
	if format == "markdown" {
		args = []string{"--template-file=export.md.j2", "--ExtractOutputPreprocessor.enabled=False",
			`--NbConvertBase.display_data_priority=["text/markdown","text/latex","text/plain"]`}
	}
	cmd := j.nbconvert(ctx, notebook, append(args, "--to="+format, "--CoalesceStreamsPreprocessor.enabled=True")...)
	cmd.Dir = scratch + "/config"
	return proc.Output(cmd)
}
