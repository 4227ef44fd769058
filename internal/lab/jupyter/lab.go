package jupyter

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Server is how to serve a lab.
type Server struct {
	Dir        string
	Open       string // a notebook in Dir to start on, if any
	IP         string
	Port       int // the next free one is taken if this is busy
	NoBrowser  bool
	ForHub     bool     // JupyterHub gives the address and the credentials, in the environment
	RuntimeDir string   // where Jupyter keeps its record of the server
	Extra      []string // arguments for JupyterLab
}

// Serve runs JupyterLab, or one user's server under JupyterHub, until it is shut down or ctx ends.
func (j Jupyter) Serve(ctx context.Context, s Server, log io.Writer) error {
	if s.ForHub {
		j.Lab = []string{"jupyterhub-singleuser"}
		if _, err := exec.LookPath(j.Lab[0]); err != nil || os.Getenv("JUPYTERHUB_API_TOKEN") == "" {
			return errors.New("--hub is for JupyterHub to give, with jupyterhub-singleuser on PATH: " +
				"see docs/teaching.md")
		}
	}
	scratch, err := makeScratch()
	defer os.RemoveAll(scratch)
	if err != nil {
		return err
	}
	// The token goes in a file, where ps does not show it. It is always set, so
	// that a user's own configuration cannot turn it off.
	token, _ := json.Marshal(cmp.Or(os.Getenv("JUPYTER_TOKEN"), rand.Text())) // a string cannot fail
	settings := fmt.Appendf(nil, `{"IdentityProvider": {"token": %s}}`, token)
	if err := os.WriteFile(scratch+"/token.json", settings, 0o600); err != nil {
		return err
	}
	if s.ForHub {
		s.RuntimeDir = scratch // for the kernels' sockets
	}
	cmd := j.command(ctx, j.Lab, s.args(scratch)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = s.Dir, log, log, append(cmd.Env, "JUPYTER_RUNTIME_DIR="+s.RuntimeDir)
	if err := cmd.Start(); err != nil {
		return err
	}
	running, stopped := context.WithCancel(ctx)
	defer stopped()
	if !s.ForHub {
		go announce(running, fmt.Sprintf("%s/jpserver-%d.json", s.RuntimeDir, cmd.Process.Pid), log)
	}
	if err := cmd.Wait(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("JupyterLab failed: %w", err)
	}
	return nil
}

var aroundName = regexp.MustCompile(`^--(?:ServerApp\.)?|=.*`)

func (s Server) args(scratch string) []string {
	args := []string{
		"--config=" + scratch + "/token.json", "--LabApp.app_settings_dir=" + scratch + "/config",
		"--ServerApp.allow_root=True", "--ServerApp.log_level=WARN",
		"--ServerApp.ip=" + s.IP, "--ServerApp.port=" + strconv.Itoa(s.Port),
	}
	if s.ForHub {
		args = []string{overSockets}
	}
	args = append(args, "--ServerApp.root_dir=.", "--MappingKernelManager.default_kernel_name=slicelab",
		"--LabApp.news_url=", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
		"--LabApp.extension_manager=readonly")
	if s.Open != "" {
		args = append(args, "--ServerApp.default_url=/lab/tree/"+s.Open, "--LabApp.default_url=/lab/tree/"+s.Open)
	}
	if s.NoBrowser {
		args = append(args, "--no-browser")
	}
	// Jupyter refuses a second value, so the user's --port replaces our --ServerApp.port.
	for _, extra := range s.Extra {
		name := aroundName.ReplaceAllString(extra, "")
		args = slices.DeleteFunc(args, func(own string) bool { return strings.HasPrefix(own, "--ServerApp."+name+"=") })
	}
	return append(args, s.Extra...)
}

// announce prints the server's address once it can be opened. Jupyter prints only the tokens that it made itself.
func announce(ctx context.Context, record string, log io.Writer) {
	for tick := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-tick {
		if address, err := liveAddress(record); err == nil {
			fmt.Fprintf(log, "\nThe lab is at %s\nCtrl-C stops it.\n\n", address)
			return
		}
	}
}

// liveAddress returns the address in a server's record if it takes connections.
// The record alone is not enough: Jupyter writes it before it listens, and one
// that was killed leaves it behind.
func liveAddress(record string) (string, error) {
	var server struct {
		Port            json.Number
		Hostname, Token string
		BaseURL         string `json:"base_url"`
	}
	text, err := os.ReadFile(record)
	if err := cmp.Or(err, json.Unmarshal(text, &server)); err != nil {
		return "", err
	}
	host := net.JoinHostPort(strings.Replace(server.Hostname, "0.0.0.0", "127.0.0.1", 1), string(server.Port))
	conn, err := net.Dial("tcp", host)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("http://%s%s?token=%s", host, server.BaseURL, url.QueryEscape(server.Token)), conn.Close()
}
