//go:build unix

package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/slicelab/slicelab/internal/testenv"
)

func TestCellsWithNoNetwork(t *testing.T) {
	t.Parallel()
	var requests atomic.Int64
	trap := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		t.Logf("asked for %s %s", r.Host, r.URL)
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer trap.Close()
	dir := t.TempDir()
	k := shared.with("GOPROXY="+trap.URL, "HTTPS_PROXY="+trap.URL, "https_proxy="+trap.URL).
		serve(t, dir).
		startKernel(t, "slicelab")
	k.run("ok", importHelpers)

	contains(t, k.run("ok", "%%\nvar s []int\ns = append(s, 1)\nkernelext.Inspect(s)").text, "len 1, cap 4")

	bad := k.run("error", "%%\nkernelext.Growth[int](-1)").text
	if !strings.HasPrefix(bad, "slicelab: n is -1: it cannot be negative\n") || strings.Contains(bad, "goroutine") {
		t.Errorf("a bad argument gave:\n%s", bad)
	}

	contains(t, k.run("error", "%%\nvar s []int\n_ = s[1]").text, "index out of range", "Line 3")

	if r := k.run("ok", `%%
var wg sync.WaitGroup
for i := range 50 {
	wg.Go(func() { kernelext.Growth[int](100 + i) })
}
wg.Wait()`); r.pictures != 50 {
		t.Errorf("%d charts from 50 goroutines", r.pictures)
	}

	mixed := k.run("ok", `import "github.com/janpfeifer/gonb/gonbui"
%%
for i := range 2 {
	gonbui.DisplayHTML(fmt.Sprint("gonbui ", i))
	kernelext.Explain[int](i, i, 1)
}
gonbui.DisplayHTML("last")
gonbui.Sync()`)
	if !regexp.MustCompile(`(?s)gonbui 0.*len 0.*gonbui 1.*len 1.*last`).MatchString(mixed.text) {
		t.Errorf("beside gonbui:\n%s", mixed.text)
	}

	contains(t, k.run("ok", `import "github.com/slicelab/slicelab/kernelext/figure"
import "github.com/slicelab/slicelab/sim"
%%
g, _ := sim.Host().Growth(sim.Elem{Size: 8}, sim.Workload{N: 100})
p, _ := figure.Plot(g)
f, _ := figure.Draw("Restyled", p, nil)
kernelext.Show(f)
kernelext.Save(g, "growth.pdf")`).text, "Restyled")
	contains(t, read(filepath.Join(dir, "growth.pdf")), "%PDF")

	k.completes("%%\nkernelext.Gro", "Growth")
	if n := requests.Load(); n > 0 {
		t.Errorf("%d requests to the network", n)
	}
}

func TestCellsStillFetchModules(t *testing.T) {
	t.Parallel()
	const module, version = "example.com/greeting", "v1.0.0"
	proxy := t.TempDir()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	fmt.Fprint(testenv.Must(archive.Create(module+"@"+version+"/greeting.go")),
		"package greeting\n\nconst Text = \"fetched\"\n")
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"list": version, version + ".info": `{"Version": "` + version + `"}`, version + ".mod": "module " + module, version + ".zip": packed.String(),
	} {
		testenv.WriteFile(t, filepath.Join(proxy, module, "@v", name), text)
	}
	cache := strings.TrimSpace(string(testenv.Must(exec.Command("go", "env", "GOMODCACHE").Output())))
	k := shared.with("GOSUMDB=off", "GOPROXY=file://"+proxy+",file://"+cache+"/cache/download").
		serve(t, t.TempDir()).
		startKernel(t, "slicelab")
	k.run("ok", "%reset")
	contains(t, k.run("ok", importHelpers+"\nimport \""+module+"\"\n%%\nkernelext.Inspect(greeting.Text)").text,
		"f e t c h e d")
}

func TestStockKernelAsDocumented(t *testing.T) {
	t.Parallel()
	addStockKernel(t)
	lines := regexp.MustCompile("(?s)stock gonb.*?```go\n(.*?)```").FindStringSubmatch(read("../docs/setup.md"))[1]
	k := sharedLab(t).startKernel(t, "stock")
	r := k.run("ok", strings.ReplaceAll(lines, "/path/to/slicelab", testenv.Must(filepath.Abs(".."))))
	if contains(t, r.text, "14 reallocations"); r.pictures != 1 {
		t.Errorf("%d pictures", r.pictures)
	}
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
