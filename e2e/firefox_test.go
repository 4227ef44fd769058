//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"

	"github.com/slicelab/slicelab/internal/gocode/proc"
	"github.com/slicelab/slicelab/internal/testenv"
)

// firefox is a tab, driven by WebDriver BiDi.
type firefox struct {
	testing.TB
	conn net.Conn
	tab  string
	sent int
}

// offlineProfile sends every request to a proxy that refuses it, with no way around.
func offlineProfile(t testing.TB) string {
	proxy := httptest.NewServer(
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }),
	)
	t.Cleanup(proxy.Close)
	port, dir, script := proxy.Listener.Addr().(*net.TCPAddr).Port, t.TempDir(), ""
	for name, value := range map[string]any{
		"proxy.type": 1, "proxy.http": "127.0.0.1", "proxy.http_port": port, "proxy.ssl": "127.0.0.1", "proxy.ssl_port": port,
		"proxy.failover_direct": false, "proxy.allow_bypass": false, "dns.disabled": true, "trr.mode": 5,
		"captive-portal-service.enabled": false, "connectivity-service.enabled": false,
	} {
		script += fmt.Sprintf("user_pref(%q, %#v);\n", "network."+name, value)
	}
	testenv.WriteFile(t, filepath.Join(dir, "user.js"), script)
	return dir
}

// startFirefox returns the address at which it listens.
func startFirefox(t testing.TB) (address string) {
	path, err := exec.LookPath("firefox-esr")
	if err != nil {
		testenv.Missing(t, "Firefox is missing: install it (apt-get install firefox-esr)")
	}
	profile := offlineProfile(t)
	log := testenv.Must(os.Create(filepath.Join(profile, "log")))
	cmd := proc.Command(t.Context(), path, "--headless", "--no-remote", "--profile", profile,
		"--remote-debugging-port=0", "about:blank")
	cmd.Env, cmd.Stderr = append(os.Environ(), "HOME="+profile, "XDG_CACHE_HOME="+profile,
		"MOZ_CRASHREPORTER_DISABLE=1"), log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Wait(), log.Close() })
	eventually(t, "Firefox listens", func() bool {
		address = regexp.MustCompile(`ws://127\.0\.0\.1:\d+`).FindString(read(log.Name()))
		return address != ""
	})
	return address
}

func newFirefox(t testing.TB) *firefox {
	conn, _, _, err := ws.Dial(context.Background(), startFirefox(t)+"/session")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	f := &firefox{TB: t, conn: conn}
	f.must("session.new", `{"capabilities": {}}`)
	f.tab = f.must("browsingContext.create", `{"type": "tab"}`).Result.Context
	return f
}

type bidiReply struct {
	ID             int
	Error, Message string
	Result         struct {
		Context string
		Result  struct {
			Value    any
			SharedID string
		}
	}
}

func (f *firefox) call(method, params string, args ...any) (r bidiReply) {
	f.Helper()
	f.sent++
	_ = f.conn.SetDeadline(time.Now().Add(2 * time.Minute))
	err := wsutil.WriteClientText(
		f.conn,
		fmt.Appendf(nil, `{"id": %d, "method": %q, "params": %s}`, f.sent, method, fmt.Sprintf(params, args...)),
	)
	for err == nil && r.ID != f.sent {
		var message []byte
		if message, err = wsutil.ReadServerText(f.conn); err == nil {
			err = json.Unmarshal(message, &r)
		}
	}
	if err != nil {
		f.Fatalf("%s: %v", method, err)
	}
	return r
}

func (f *firefox) must(method, params string, args ...any) bidiReply {
	f.Helper()
	r := f.call(method, params, args...)
	if r.Error != "" {
		f.Fatalf("%s: %s: %s", method, r.Error, r.Message)
	}
	return r
}

func (f *firefox) open(address string) {
	f.must("browsingContext.navigate", `{"context": %q, "url": %q, "wait": "complete"}`, f.tab, address)
}

// evaluate gives an empty reply while the page is between documents.
func (f *firefox) evaluate(expression string) bidiReply {
	return f.call(
		"script.evaluate",
		`{"target": {"context": %q}, "expression": %q, "awaitPromise": false}`,
		f.tab,
		expression,
	)
}

func (f *firefox) until(condition string) {
	f.Helper()
	eventually(f, condition, func() bool { return f.evaluate(condition).Result.Result.Value == true })
}

func (f *firefox) act(kind, actions string) {
	f.Helper()
	f.must(
		"input.performActions",
		`{"context": %q, "actions": [{"type": %q, "id": %[2]q, "actions": [%s]}]}`,
		f.tab,
		kind,
		actions,
	)
}

func (f *firefox) click(selector string) {
	f.Helper()
	element := fmt.Sprintf("document.querySelector(%q)", selector)
	f.until(element + `.scrollIntoView({block: "center"}) || true`)
	f.act(
		"pointer",
		fmt.Sprintf(
			`{"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": {"sharedId": %q}}},
		{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}`,
			f.evaluate(element).Result.Result.SharedID,
		),
	)
}

func (f *firefox) write(text string) {
	for _, key := range text {
		f.act("key", fmt.Sprintf(`{"type": "keyDown", "value": "%c"}, {"type": "keyUp", "value": "%[1]c"}`, key))
	}
}
