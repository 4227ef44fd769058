package jupyter

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

// ServeForHub turns this process into one user's server under JupyterHub, which
// gives the address and the credentials in the environment. It returns only if that fails.
func (j Jupyter) ServeForHub(s Server) error {
	server, err := exec.LookPath("jupyterhub-singleuser")
	if err != nil || os.Getenv("JUPYTERHUB_API_TOKEN") == "" {
		return errors.New("--hub is for JupyterHub to give, with jupyterhub-singleuser on PATH: see docs/classroom.md")
	}
	// Any user of the machine may listen to a kernel's outputs on a TCP port, but not on a socket file.
	args := []string{server, "--KernelManager.transport=ipc"}
	if s.Open != "" {
		args = append(args, "--ServerApp.default_url=/lab/tree/"+s.Open)
	}
	if err := os.Chdir(s.Dir); err != nil {
		return err
	}
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "JUPYTER_PATH=") })
	return syscall.Exec(server, append(args, s.commonArgs()...), append(env, j.findKernel()))
}
