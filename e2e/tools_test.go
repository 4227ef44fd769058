//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slicelab/slicelab/internal/testenv"
)

// completes fails unless Tab at the end of code offers want, once gopls is ready.
func (k kernel) completes(code, want string) {
	k.Helper()
	var matches []string
	for deadline := time.Now().Add(2 * time.Minute); !slices.Contains(matches, want); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			k.Fatalf("completion gave %q, without %s", matches, want)
		}
		matches = k.await(k.send("complete_request", map[string]any{"code": code, "cursor_pos": len(code)})).matches
	}
}

func TestSlowKernelsTools(t *testing.T) {
	slowTest(t)
	t.Parallel()
	dir := t.TempDir()
	s := shared.with("GOFLAGS=-mod=mod -buildvcs=false -tags=mine").serve(t, dir)
	k := s.startKernel(t, "slicelab")
	k.run("ok", importHelpers)

	contains(t, k.run("error", "%%\nkernelext.growth[int](2000)").text, "kernelext.growth (but have Growth)")
	contains(t, k.run("error", "%%\nstrings.toUpper(\"a\")").text, "strings.toUpper", "ToUpper")

	const built = "%%\ninfo, _ := debug.ReadBuildInfo()\nfmt.Println(info.Settings)"
	contains(t, k.run("ok", built).text, "-ldflags -s", "-tags slicelab_alone,slicelab_cell,mine")
	own := k.run("ok",
		"!*GOWORK=off GOFLAGS=-buildvcs=false go build -o prog . && go version -m prog\n!*go env GOFLAGS").text
	if contains(t, own, "-compiler=gc", "-mod=mod"); strings.Contains(own, "-ldflags") ||
		strings.Contains(own, "slicelab_cell") {
		t.Errorf("the user's own build was changed:\n%s", own)
	}
	contains(t, k.run("ok", "%%\nkernelext.Trace(`print(1)`)").text, "Built with -tags=mine.")

	k.run("ok", `!*printf '//go:build slicelab_cell\npackage main\nfunc onlyWithTheTag() {}\n' >tagged.go`+"\n%track .")
	k.completes("%%\nonlyWithThe", "onlyWithTheTag")

	contains(t, k.run("ok", "!slicelab explain --len 512 --cap 512 --go 1.26 --arch amd64").text, "cap 848")

	started := filepath.Join(dir, "started")
	id := k.start(
		fmt.Sprintf(
			"%%%%\nkernelext.Trace(`os.WriteFile(%q, []byte(fmt.Sprint(os.Getpid())), 0o644); time.Sleep(time.Hour)`)",
			started,
		),
	)
	var traced int
	eventually(t, "the traced program starts", func() bool {
		text, _ := os.ReadFile(started) // it is not there at first
		_, err := fmt.Sscan(string(text), &traced)
		return err == nil
	})
	response, err := http.Post(s.url+"api/kernels/"+k.id+"/interrupt?token="+s.token, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if r := k.await(id); r.status != "error" || testenv.Running(traced) {
		t.Errorf("after an interrupt: %+v", r)
	}
	k.completes("%%\nkernelext.Gro", "Growth")

	k.run("ok", "%goflags -tags=other")
	if r := k.run("ok", "%%\nkernelext.Growth[int](2000)"); r.pictures != 1 {
		t.Errorf("with the user's own tags: %+v", r)
	}
}

func TestPicturesBesideABusyGonbui(t *testing.T) {
	t.Parallel()
	const (
		importGonbui = `import "github.com/janpfeifer/gonb/gonbui"`
		spin         = `func Spin() {
	for id := gonbui.UniqueId(); ; time.Sleep(2 * time.Millisecond) {
		gonbui.UpdateHTML(id, "busy")
	}
}`
		draw = "\n%%\ngo Spin()\nfor i := range 20 { kernelext.Growth[int](100 + i) }"
	)
	k := sharedLab(t).startKernel(t, "slicelab")
	module := t.TempDir()
	testenv.WriteFile(t, filepath.Join(module, "go.mod"), "module example.com/busy\ngo 1.26\n")
	testenv.WriteFile(t, filepath.Join(module, "busy.go"), "package busy\nimport \"time\"\n"+importGonbui+"\n"+spin)
	k.run("ok", importHelpers+"\n!*go work use "+module)
	for _, code := range []string{"import \"example.com/busy\"\nfunc Spin() { busy.Spin() }", importGonbui + "\n" + spin} {
		r := k.run("ok", code+draw)
		if n := strings.Count(r.text, "simulated"); n != 20 || !strings.Contains(r.text, "busy") {
			t.Errorf("%d pictures of 20 from:\n%s", n, code)
		}
	}
}

func TestKernelWhoseGoIsGone(t *testing.T) {
	t.Parallel()
	var spec map[string]any
	if err := json.Unmarshal([]byte(read(shared.path("jupyter", "kernels", "slicelab", "kernel.json"))),
		&spec); err != nil {
		t.Fatal(err)
	}
	if spec["interrupt_mode"] != "message" {
		t.Errorf("interrupt_mode is %v", spec["interrupt_mode"])
	}
	env := spec["env"].(map[string]any)
	env["SLICELAB_GO"], env["GOROOT"] = "/gone/bin/go", "/gone"
	testenv.WriteFile(t, shared.path("jupyter", "kernels", "moved", "kernel.json"),
		string(testenv.Must(json.Marshal(spec))))
	k := sharedLab(t).startKernel(t, "moved")
	contains(t, k.run("ok", importHelpers+"\n%%\nkernelext.Trace(`fmt.Println(40 + 2)`)").text, "42")

	cmd := exec.Command(shared.path("runtime", "scripts", "kernel"))
	cmd.Env = []string{"PATH=" + shared.path("runtime", "scripts"), "SLICELAB_GO=/gone/bin/go"}
	if said, err := cmd.CombinedOutput(); err == nil || strings.Count(string(said), "\n") != 1 ||
		!strings.Contains(string(said), "slicelab install") {
		t.Errorf("with no Go at all: %v\n%s", err, said)
	}
}
