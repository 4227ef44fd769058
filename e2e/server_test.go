//go:build unix

package e2e

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"

	"github.com/slicelab/slicelab/internal/testenv"
)

// server is a running "slicelab lab".
type server struct {
	cmd             *exec.Cmd
	dir, url, token string
}

var announcement = regexp.MustCompile(`The lab is at (http://127\.0\.0\.1:\S+)\?token=(\S+)`)

// serve starts a server for one test. Most can use [sharedLab].
func (in installation) serve(t testing.TB, dir string, args ...string) *server {
	t.Helper()
	s, err := in.startServer(dir, args...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.interrupt() }) // the test may have done it
	return s
}

func (in installation) startServer(dir string, args ...string) (*server, error) {
	s := &server{dir: dir, cmd: in.command(append([]string{"lab", dir, "--no-browser", "--port=0"}, args...)...)}
	log := testenv.Must(s.cmd.StderrPipe())
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	var said string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		said += lines.Text() + "\n"
		if m := announcement.FindStringSubmatch(lines.Text()); m != nil {
			s.url, s.token = m[1], m[2]
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return s, nil
		}
	}
	return nil, fmt.Errorf("the lab did not start (%w):\n%s", s.cmd.Wait(), said)
}

// call asks the server's API, and reads any answer into result.
func (s *server) call(method, path, body string, result any) error {
	request := testenv.Must(http.NewRequest(method, s.url+"api/"+path, strings.NewReader(body)))
	request.Header = s.authorization()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if result == nil {
		return nil
	}
	return json.NewDecoder(response.Body).Decode(result)
}

func (s *server) authorization() http.Header {
	return http.Header{"Authorization": {"token " + s.token}}
}

func (s *server) interrupt() error {
	if err := s.cmd.Process.Signal(syscall.SIGINT); err != nil {
		return err
	}
	return s.cmd.Wait()
}

// kernel is a connection to a kernel, through the server as a browser's is.
type kernel struct {
	testing.TB
	net.Conn
	id string
}

func (s *server) startKernel(t testing.TB, name string) kernel {
	t.Helper()
	var started struct{ ID string }
	if err := s.call("POST", "kernels", fmt.Sprintf(`{"name": %q}`, name), &started); err != nil || started.ID == "" {
		t.Fatalf("kernel %s did not start: %v", name, err)
	}
	t.Cleanup(func() { _ = s.call("DELETE", "kernels/"+started.ID, "", nil) }) // the server may be gone
	dialer := ws.Dialer{Header: ws.HandshakeHeaderHTTP(s.authorization())}
	conn, early, _, err := dialer.Dial(t.Context(),
		"ws"+strings.TrimPrefix(s.url, "http")+"api/kernels/"+started.ID+"/channels")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	if early != nil {
		return kernel{t, bufferedConn{conn, early}, started.ID}
	}
	return kernel{t, conn, started.ID}
}

type bufferedConn struct {
	net.Conn
	buffer *bufio.Reader
}

func (c bufferedConn) Read(p []byte) (int, error) { return c.buffer.Read(p) }

func (k kernel) send(kind string, content map[string]any) (id string) {
	id = rand.Text()
	request := testenv.Must(json.Marshal(map[string]any{
		"channel":       "shell",
		"content":       content,
		"metadata":      struct{}{},
		"parent_header": struct{}{},
		"header": map[string]string{
			"msg_id":   id,
			"msg_type": kind,
			"session":  "test",
			"username": "test",
			"version":  "5.3",
		},
	}))
	if err := wsutil.WriteClientText(k, request); err != nil {
		k.Fatal(err)
	}
	return id
}

// reply is all that a kernel sent for one request. It comes on two channels, and
// either may overtake the other, so each field is read from one alone.
type reply struct {
	status  string // from shell
	matches []string

	text     string // from iopub, as a notebook shows it
	pictures int
}

func (k kernel) await(id string) (r reply) {
	k.Helper()
	if err := k.SetDeadline(time.Now().Add(5 * time.Minute)); err != nil {
		k.Fatal(err)
	}
	for idle := false; !idle || r.status == ""; {
		var m struct {
			Channel string
			Parent  struct {
				ID string `json:"msg_id"`
			} `json:"parent_header"`
			Content struct {
				Status, Text, Evalue string
				State                string `json:"execution_state"`
				Data                 map[string]any
				Matches              []string
			}
		}
		if err := json.Unmarshal(testenv.Must(wsutil.ReadServerText(k)), &m); err != nil {
			k.Fatal(err)
		}
		switch c := m.Content; {
		case m.Parent.ID != id:
		case m.Channel == "shell":
			r.status, r.matches = c.Status, c.Matches
		default:
			idle, r.text = idle || c.State == "idle", r.text+c.Text+c.Evalue
			if c.Data != nil {
				r.pictures, r.text = r.pictures+1, r.text+fmt.Sprint(cmp.Or(c.Data["text/plain"], c.Data["text/html"]))
			}
		}
	}
	return r
}

func (k kernel) start(code string) (id string) {
	return k.send("execute_request", map[string]any{"code": code, "silent": false, "store_history": true})
}

// run executes a cell, which must end with that status.
func (k kernel) run(status, code string) reply {
	k.Helper()
	r := k.await(k.start(code))
	if r.status != status {
		k.Fatalf("%s\nended with %s:\n%s", code, r.status, r.text)
	}
	return r
}

// addStockKernel installs gonb with none of slicelab's settings, as "stock".
func addStockKernel(t testing.TB) {
	tools := t.TempDir()
	for _, name := range []string{"goimports", "gopls"} {
		if err := os.Symlink(shared.path("runtime", "bin", name), filepath.Join(tools, name)); err != nil {
			t.Fatal(err)
		}
	}
	testenv.WriteFile(
		t,
		shared.path("jupyter", "kernels", "stock", "kernel.json"),
		string(testenv.Must(json.Marshal(map[string]any{
			"argv":         []string{shared.path("runtime", "bin", "gonb"), "--kernel", "{connection_file}"},
			"display_name": "Go (gonb)", "language": "go", "env": map[string]string{"PATH": tools + ":${PATH}"},
		}))),
	)
}
