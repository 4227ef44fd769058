//go:build linux

package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/slicelab/slicelab/internal/testenv"
)

// class is a JupyterHub on loopback, over an installation for all users.
type class struct {
	testing.TB
	dir, installed, url, token string
}

// newClass follows docs/teaching.md, with users in a temporary folder who have no
// network. The installation is kept between runs, beside the hub.
func newClass(t testing.TB) class {
	tools := os.Getenv("SLICELAB_HUB")
	if tools == "" || os.Geteuid() != 0 {
		testenv.Missing(t,
			"run as root, with SLICELAB_HUB set to a conda prefix that all users can read, with jupyterhub, "+
				"jupyterlab and nbconvert")
	}
	c := class{
		TB:        t,
		dir:       testenv.Must(os.MkdirTemp("", "class")),
		installed: filepath.Join(tools, "slicelab"),
		token:     rand.Text(),
	}
	t.Cleanup(func() { _ = os.RemoveAll(c.dir) })
	goRoot := strings.TrimSpace(string(testenv.Must(exec.Command("go", "env", "GOROOT").Output())))
	c.sh(
		`chmod 755 .; umask 077; PATH="$1/bin:$PATH" SLICELAB_HOME="$3" JUPYTER_DATA_DIR="$3/jupyter" "$2" install --all-users`,
		tools,
		shared.binary,
		c.installed,
	)

	recipe := regexp.MustCompile("(?s)```python\n(.*?)```").FindStringSubmatch(read("../docs/teaching.md"))[1]
	c.url = "http://" + freeAddress()
	testenv.WriteFile(
		t,
		filepath.Join(c.dir, "hub", "jupyterhub_config.py"),
		strings.ReplaceAll(recipe, "/opt/slicelab", c.installed)+fmt.Sprintf(`
c.JupyterHub.bind_url, c.JupyterHub.hub_bind_url, c.ConfigurableHTTPProxy.api_url = %q, "http://%s", "http://%s"
c.JupyterHub.services = [{"name": "test", "api_token": %q}]
c.JupyterHub.load_roles = [{"name": "test", "services": ["test"], "scopes": ["admin:users", "admin:servers", "tokens", "access:servers"]}]
c.Spawner.environment = {"GOPROXY": "off"}
c.Spawner.start_timeout = c.Spawner.http_timeout = 300
`, c.url, freeAddress(), freeAddress(), c.token),
	)
	c.start(tools, goRoot)
	return c
}

func freeAddress() string {
	listener := testenv.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

func (c class) start(tools, goRoot string) {
	var log strings.Builder
	hub := exec.Command(filepath.Join(tools, "bin", "jupyterhub"))
	hub.Dir, hub.Stdout, hub.Stderr = filepath.Join(c.dir, "hub"), &log, &log
	hub.Env = []string{"LANG=C.UTF-8", "PATH=" + tools + "/bin:" + goRoot + "/bin:/usr/bin:/bin"}
	if err := hub.Start(); err != nil {
		c.Fatal(err)
	}
	c.Cleanup(func() {
		_ = hub.Process.Signal(syscall.SIGTERM) // it may have failed
		if _ = hub.Wait(); c.Failed() {
			c.Log(log.String()[max(0, log.Len()-6000):])
		}
	})
	eventually(c, "the hub answers",
		func() bool { status, _ := c.ask("GET", "/hub/api/users", c.token); return status == http.StatusOK })
}

func (c class) sh(script string, args ...string) string {
	c.Helper()
	cmd := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir = c.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		c.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func (c class) ask(method, path, token string) (status int, body string) {
	request := testenv.Must(http.NewRequest(method, c.url+path, nil))
	request.Header.Set("Authorization", "token "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	return response.StatusCode, string(testenv.Must(io.ReadAll(response.Body)))
}

// student is an ordinary user with a running server, and a token of their own.
type student struct {
	*user.User
	server
}

func (c class) enrol() student {
	name := "slicelab-" + strings.ToLower(rand.Text()[:6])
	c.sh(`useradd --create-home --home-dir "$PWD/$1" "$1"; chmod 755 "$1"`, name) // an open home is the harder case
	c.Cleanup(func() { c.sh(`userdel --force "$1"`, name) })
	api := "/hub/api/users/" + name
	c.ask("POST", api, c.token)
	c.ask("POST", api+"/server", c.token)
	c.Cleanup(func() {
		c.ask("DELETE", api+"/server", c.token)
		eventually(
			c,
			"the server stops",
			func() bool { _, said := c.ask("GET", api, c.token); return strings.Contains(said, `"servers": {}`) },
		)
	})
	eventually(
		c,
		"the server starts",
		func() bool { _, said := c.ask("GET", api, c.token); return strings.Contains(said, `"ready": true`) },
	)
	var own struct{ Token string }
	if _, said := c.ask("POST", api+"/tokens", c.token); json.Unmarshal([]byte(said), &own) != nil || own.Token == "" {
		c.Fatalf("no token for %s: %s", name, said)
	}
	return student{testenv.Must(user.Lookup(name)), server{url: c.url + "/user/" + name + "/", token: own.Token}}
}

// logIn opens a notebook as a student does, through the hub's login page, where no token is at hand.
func (c class) logIn(s student, notebook string) *browser {
	b, password := newBrowser(c.TB), rand.Text()
	c.sh(`echo "$1:$2" | chpasswd`, s.Username, password)
	b.do(chromedp.Navigate(s.url + "lab/tree/" + notebook))
	b.click("#username_input")
	b.do(chromedp.KeyEvent(s.Username + kb.Tab + password + kb.Enter))
	b.until(`all(".jp-Notebook .jp-Cell").length > 0 && !document.getElementById("jupyterlab-splash")`)
	return b
}

func checkOutputsAfterALogin(c class, s student) {
	path := writeNotebook(c, filepath.Join(s.HomeDir, "notebooks", "chart.ipynb"),
		importHelpers+"\n%%\nkernelext.Growth[int](2000)")
	testenv.WriteFile(c, path, strings.Replace(read(path), `"gonb"`, `"slicelab"`, 1))
	c.sh(`chown "$1" "$2"`, s.Username, path)
	b := c.logIn(s, "chart.ipynb")
	b.until(
		`/Go \(slicelab\) \| (Idle|Unknown)/.test(document.body.innerText)`,
	) // a kernel may tell its state only once it is asked
	b.click(".jp-Cell .cm-content")
	b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(input.ModifierShift)))
	b.until(chartsLive + " == 1")
	b.set(0, map[string]string{"n": "3000"})
	b.untilControlsSay(0, "to 3,000 elements")
	b.checkNothingLeftTheMachine()
}

func TestSlowClass(t *testing.T) {
	slowTest(t)
	c := newClass(t)
	listing := func() string { return c.sh(`find "$1" -type f -printf '%p %s %T@\n' | sort | cksum`, c.installed) }
	before := listing()
	first, second := c.enrol(), c.enrol()
	for _, s := range []student{first, second} {
		contains(t, read(filepath.Join(s.HomeDir, "notebooks", "01-tour.ipynb")), "kernelext")
		k := s.startKernel(t, "slicelab")
		contains(t, k.run("ok", importHelpers+"\n%%\nkernelext.Growth[int](2000)").text, "reallocations")
		// Each package that is compiled leaves an archive in the user's cache, and the cell is one.
		contains(
			t,
			k.run(
				"ok",
				`!find "$GOCACHE" -type f -name '*-d' -exec grep -l '^!<arch>' {} + | wc -l | sed 's/^/compiled /'`,
			).text,
			"compiled 1\n",
		)
		contains(t, k.run("ok", "%%\nkernelext.Trace(`fmt.Println(40 + 2)`)").text, "42")
		k.completes("%%\nkernelext.Gro", "Growth")
		contains(
			t,
			k.run("ok", "!echo "+s.Username+" >mine.txt; cat $JUPYTER_RUNTIME_DIR/kernel-*.json").text,
			`"transport": "ipc"`,
		)
	}

	checkOutputsAfterALogin(c, first)
	t.Log("megabytes on disk:\n" + c.sh(`du -sm "$@"`, c.installed, first.HomeDir))

	k := first.startKernel(t, "slicelab")
	contains(t, k.run("ok", "!slicelab check 06-header.ipynb").text, "ok   06-header.ipynb")
	theirs := filepath.Join(second.HomeDir, "notebooks", "mine.txt")
	for _, command := range []string{"cat " + theirs, "touch " + theirs, "touch " + c.installed + "/runtime/lib/sim/new.go", "slicelab uninstall"} {
		contains(t, strings.ToLower(k.run("ok", "!"+command).text), "permission denied")
	}
	if status, said := c.ask("GET", "/user/"+second.Username+"/api/contents/mine.txt",
		first.token); status != http.StatusForbidden {
		t.Errorf("one user's token gave %d from the other's server: %s", status, said)
	}
	if read(theirs) != second.Username+"\n" || listing() != before {
		t.Error("a user changed the other's work or the installation")
	}
}

// BenchmarkMemory gives the proportional set size of a server, of each of 30
// kernels that have drawn a chart, and of one that has also completed a name.
func BenchmarkMemory(b *testing.B) {
	for completing, kernels := range map[bool]int{false: 30, true: 1} {
		b.Run(fmt.Sprint("completion=", completing), func(b *testing.B) {
			s := shared.serve(b, b.TempDir())
			idle := megabytesUnder(s.cmd.Process.Pid)
			for range kernels {
				k := s.startKernel(b, "slicelab")
				if k.run("ok", importHelpers+"\n%%\nkernelext.Growth[int](2000)"); completing {
					k.completes("%%\nkernelext.Gro", "Growth")
				}
			}
			time.Sleep(30 * time.Second) // gopls goes on loading after it has answered
			b.ReportMetric(idle, "MB/server")
			b.ReportMetric((megabytesUnder(s.cmd.Process.Pid)-idle)/float64(kernels), "MB/kernel")
		})
	}
}

func megabytesUnder(root int) (total float64) {
	for _, pid := range descendants(root) {
		usage, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid)) // it may have ended
		_, pss, _ := strings.Cut(string(usage), "\nPss:")
		var kB float64
		_, _ = fmt.Sscan(pss, &kB)
		total += kB / 1000
	}
	return total
}
