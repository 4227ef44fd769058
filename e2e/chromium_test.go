//go:build unix

package e2e

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/slicelab/slicelab/internal/testenv"
)

// browser is a Chromium tab in which every request that is not to loopback fails.
type browser struct {
	testing.TB
	ctx      context.Context
	mu       sync.Mutex
	requests []string
	refuse   string // a part of the loopback URLs that also fail
}

func chromiumPath() string {
	path := os.Getenv("CHROMIUM")
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		found, _ := exec.LookPath(name)
		path = cmp.Or(path, found)
	}
	return path
}

var chromium = once(func() (context.Context, func(), error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromiumPath()),
		chromedp.WindowSize(1300, 3000), chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithErrorf(func(string, ...any) {}))
	return ctx, func() { closeTab(); closeBrowser() }, chromedp.Run(ctx)
})

// newBrowser opens a window of the one Chromium, with cookies and a cache of its own.
func newBrowser(t testing.TB) *browser {
	if chromiumPath() == "" {
		testenv.Missing(t,
			"Chromium is missing: install it (apt-get install chromium), "+
				"or set CHROMIUM to a Chrome or Chromium binary")
	}
	root := chromium(t)
	whole := cdp.WithExecutor(root, chromedp.FromContext(root).Browser)
	profile := testenv.Must(target.CreateBrowserContext().Do(whole))
	window := testenv.Must(
		target.CreateTarget("about:blank").WithBrowserContextID(profile).WithNewWindow(true).Do(whole),
	)
	ctx, closeTab := chromedp.NewContext(root, chromedp.WithTargetID(window))
	t.Cleanup(func() { closeTab(); _ = target.DisposeBrowserContext(profile).Do(whole) })
	b := &browser{TB: t, ctx: ctx}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the page reads:\n%.2000s", b.value("document.body.innerText"))
		}
	})
	chromedp.ListenTarget(ctx, func(event any) {
		if paused, ok := event.(*fetch.EventRequestPaused); ok {
			go b.intercept(paused)
		}
	})
	if err := chromedp.Run(ctx, fetch.Enable(), emulation.SetFocusEmulationEnabled(true)); err != nil {
		t.Fatal(err)
	}
	return b
}

func isLocal(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "file" || u.Hostname() == "127.0.0.1")
}

func (b *browser) intercept(paused *fetch.EventRequestPaused) {
	b.mu.Lock()
	b.requests = append(b.requests, paused.Request.URL)
	refused := b.refuse != "" && strings.Contains(paused.Request.URL, b.refuse)
	b.mu.Unlock()
	var action chromedp.Action = fetch.ContinueRequest(paused.RequestID)
	if refused || !isLocal(paused.Request.URL) {
		action = fetch.FailRequest(paused.RequestID, network.ErrorReasonInternetDisconnected)
	}
	_ = chromedp.Run(b.ctx, action) // the page may be gone
}

func (b *browser) requested(wanted func(string) bool) []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(b.requests), func(address string) bool { return !wanted(address) })
}

func (b *browser) do(actions ...chromedp.Action) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, 2*time.Minute)
	defer cancel()
	if err := chromedp.Run(ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

// value evaluates an expression in the page, in which all(selector) is an array
// of elements. While the page is between documents, it is "".
func (b *browser) value(expression string) (text string) {
	script := "{ const all = (s) => [...document.querySelectorAll(s)]; String(" + expression + ") }"
	_ = chromedp.Run(b.ctx, chromedp.Evaluate(script, &text))
	return text
}

func (b *browser) until(condition string) {
	b.Helper()
	eventually(b, condition, func() bool { return b.value(condition) == "true" })
}

// point returns where a share of the way across the first match is, once in view.
func (b *browser) point(selector string, across float64) (x, y float64) {
	b.Helper()
	b.until(fmt.Sprintf("all(%q).length > 0", selector))
	at := b.value(fmt.Sprintf(`((e) => { e.scrollIntoView({block: "nearest"}); const r = e.getBoundingClientRect();
		return (r.x + r.width * %v) + " " + (r.y + r.height / 2) })(all(%q)[0])`, across, selector))
	if _, err := fmt.Sscan(at, &x, &y); err != nil {
		b.Fatalf("%s is at %q: %v", selector, at, err)
	}
	return x, y
}

func (b *browser) click(selector string) {
	b.Helper()
	b.do(chromedp.MouseClickXY(b.point(selector, 0.5)))
}

const liveChart = ".slicelab-chart [role=img]"

// hoverFor moves across the first chart until its tooltip holds the text, and returns the tooltip.
func (b *browser) hoverFor(text string) (tip string) {
	b.Helper()
	across := 0
	eventually(b, "a tooltip has "+text, func() bool {
		across = across%19 + 1
		x, y := b.point(liveChart, float64(across)/20)
		b.do(input.DispatchMouseEvent(input.MouseMoved, x, y), chromedp.Sleep(100*time.Millisecond))
		tip = b.value(fmt.Sprintf("all(%q)[0].querySelector(':scope > div + div')?.textContent", liveChart))
		return strings.Contains(tip, text)
	})
	return tip
}

// changesChart checks that an action changes the labels of the first chart.
func (b *browser) changesChart(what string, action func()) {
	b.Helper()
	labels := fmt.Sprintf("[...all(%q)[0].querySelectorAll('svg text')].map((e) => e.textContent)", liveChart)
	before := b.value(labels)
	action()
	eventually(b, what+" changes the axes", func() bool { return b.value(labels) != before })
}

func (b *browser) zoomIn() {
	x, y := b.point(liveChart, 0.2)
	for range 5 {
		b.do(input.DispatchMouseEvent(input.MouseWheel, x, y).WithDeltaY(-500).WithModifiers(input.ModifierCtrl),
			chromedp.Sleep(150*time.Millisecond))
	}
}
