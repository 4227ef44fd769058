package jupyter

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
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
	RuntimeDir string   // where Jupyter keeps its record of the server
	Extra      []string // arguments for JupyterLab
}

// The settings that keep JupyterLab from asking the web for news and updates.
const quietSettings = `{"@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": false}}`

// Serve runs JupyterLab until it is shut down or ctx ends.
func (j Jupyter) Serve(ctx context.Context, s Server, log io.Writer) error {
	private, err := os.MkdirTemp("", "slicelab-lab-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(private)
	// The token goes in a file, where ps does not show it, and it is always set, so
	// that a user's own configuration cannot turn it off. Jupyter prints only the
	// tokens that it made, so the address is printed here.
	token := cmp.Or(os.Getenv("JUPYTER_TOKEN"), rand.Text())
	config, err := json.Marshal(map[string]any{"IdentityProvider": map[string]string{"token": token}})
	if err != nil {
		return err
	}
	for name, text := range map[string][]byte{"config.json": config, "overrides.json": []byte(quietSettings)} {
		if err := os.WriteFile(filepath.Join(private, name), text, 0o600); err != nil {
			return err
		}
	}
	cmd := command(ctx, j.Lab, s.args(private)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.Dir, log, log
	cmd.Env = append(os.Environ(), j.findKernel(), "JUPYTER_RUNTIME_DIR="+s.RuntimeDir)
	if err := cmd.Start(); err != nil {
		return err
	}
	running, stopped := context.WithCancel(ctx)
	defer stopped()
	go announce(running, filepath.Join(s.RuntimeDir, fmt.Sprintf("jpserver-%d.json", cmd.Process.Pid)), log)
	if err := cmd.Wait(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("JupyterLab failed: %w", err)
	}
	return nil
}

func (s Server) args(private string) []string {
	own := []string{
		"--config=" + filepath.Join(private, "config.json"),
		"--ServerApp.allow_root=True",
		"--ServerApp.log_level=WARN",
		"--LabApp.app_settings_dir=" + private,
	}
	for _, setting := range [][2]string{{"ip", s.IP}, {"port", strconv.Itoa(s.Port)}} {
		if name, value := setting[0], setting[1]; !s.extraSets(name) { // Jupyter refuses a second value
			own = append(own, "--ServerApp."+name+"="+value)
		}
	}
	return append(own, s.commonArgs()...)
}

func (s Server) extraSets(name string) bool {
	return slices.ContainsFunc(s.Extra, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return flag == "--"+name || flag == "--ServerApp."+name
	})
}

// commonArgs are for any server that is started in s.Dir, a hub's included.
func (s Server) commonArgs() []string {
	args := []string{
		"--ServerApp.root_dir=.",
		"--MappingKernelManager.default_kernel_name=slicelab",
		"--LabApp.news_url=",
		"--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
		"--LabApp.extension_manager=readonly",
	}
	if s.Open != "" {
		args = append(args, "--LabApp.default_url=/lab/tree/"+s.Open)
	}
	if s.NoBrowser {
		args = append(args, "--no-browser")
	}
	return append(args, s.Extra...)
}

// announce prints the server's address once it can be opened.
func announce(ctx context.Context, record string, log io.Writer) {
	for tick := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-tick {
		if address, err := liveAddress(ctx, record); err == nil {
			fmt.Fprintf(log, "\nThe lab is at %s\nCtrl-C stops it.\n\n", address)
			return
		}
	}
}

// liveAddress returns the address in a server's record if it takes connections.
// The record alone is not enough: Jupyter writes it before it listens, and one
// that was killed leaves it behind.
func liveAddress(ctx context.Context, record string) (string, error) {
	text, err := os.ReadFile(record)
	if err != nil {
		return "", err
	}
	var server struct {
		Port     int
		Hostname string
		BaseURL  string `json:"base_url"`
		Token    string
	}
	if err := json.Unmarshal(text, &server); err != nil {
		return "", err
	}
	host := net.JoinHostPort(strings.Replace(server.Hostname, "0.0.0.0", "127.0.0.1", 1), strconv.Itoa(server.Port))
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", host)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("http://%s%s?token=%s", host, server.BaseURL, url.QueryEscape(server.Token)), conn.Close()
}
