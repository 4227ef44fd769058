package jupyter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// Any user of the machine may listen to a kernel's outputs on a TCP port, but not on a socket file.
const overSockets = "--KernelManager.transport=ipc"

// socketFolder makes a private folder. A socket's path must be short, so it cannot be in a home or in TMPDIR.
func socketFolder() (string, error) { return os.MkdirTemp("/tmp", "slicelab-") }

// ServeForHub runs one user's server under JupyterHub, which gives the address
// and the credentials in the environment.
func (j Jupyter) ServeForHub(ctx context.Context, s Server, log io.Writer) error {
	server, err := exec.LookPath("jupyterhub-singleuser")
	if err != nil || os.Getenv("JUPYTERHUB_API_TOKEN") == "" {
		return errors.New("--hub is for JupyterHub to give, with jupyterhub-singleuser on PATH: see docs/classroom.md")
	}
	sockets, err := socketFolder()
	if err != nil {
		return err
	}
	defer os.RemoveAll(sockets)
	args := []string{overSockets}
	if s.Open != "" {
		args = append(args, "--ServerApp.default_url=/lab/tree/"+s.Open)
	}
	cmd := command(ctx, []string{server}, append(args, s.commonArgs()...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.Dir, log, log
	cmd.Env = append(os.Environ(), j.findKernel(), "JUPYTER_RUNTIME_DIR="+sockets)
	if err := cmd.Run(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("the user's server failed: %w", err)
	}
	return nil
}
