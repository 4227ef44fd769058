package setup

import (
	"bytes"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/slicelab/slicelab/internal/lab/jupyter"
	"github.com/slicelab/slicelab/internal/render/pinned"
	"github.com/slicelab/slicelab/internal/testenv"
)

func TestOnlyThePinnedBuildIsTaken(t *testing.T) {
	t.Setenv("PATH", "") // no npm
	server := httptest.NewServer(
		http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.Path) }),
	)
	defer server.Close()
	t.Setenv("SLICELAB_CDN", server.URL+"/npm/")
	t.Setenv("SLICELAB_ECHARTS_URL", server.URL)
	sum := sha512.Sum384([]byte("/npm/a@1/dist/b/c.js"))
	good := pinned.File{
		Package:   "a@1",
		Path:      "b/c.js",
		Integrity: "sha384-" + base64.StdEncoding.EncodeToString(sum[:]),
	}
	h := Home{Root: t.TempDir()}
	for _, bad := range []pinned.File{pinned.ECharts, pinned.Reveal, pinned.TemmlFont} {
		err := h.pinned("a", "A", "", good, bad).make(t.Context())
		if got := read(h.Path(bad.Name())); got != nil || !errors.Is(err, errCorrupt) {
			t.Errorf("%s: got %q, %v", bad.Path, got, err)
		}
	}
	p := Home{Root: t.TempDir()}.pinned("a", "A", "", good)
	if before, err := p.intact(), p.make(t.Context()); before || err != nil || !p.intact() {
		t.Errorf("intact before: %t, and after: %t, %v", before, p.intact(), err)
	}
}

func TestOptionalPartIsNotFatal(t *testing.T) {
	var progress strings.Builder
	in := Installer{Home: Home{Root: t.TempDir()}, progress: &progress}
	p := part{
		name:    "extra",
		title:   "Extra",
		without: "less shows",
		make:    func(context.Context) error { return errCorrupt },
	}
	if err := in.build(t.Context(), p); err != nil || !strings.Contains(progress.String(), "less shows") ||
		!strings.Contains(in.fault(p), "checksum") {
		t.Errorf("%v; said %q; doctor says %q", err, progress.String(), in.fault(p))
	}
}

func TestOtherPeoplesFoldersAreLeftAlone(t *testing.T) {
	h := Installer{Home: Home{Root: t.TempDir(), Kernelspec: t.TempDir()}}
	theirs := []string{h.Path("notes.txt"), filepath.Join(h.Kernelspec, "kernel.json")}
	for _, path := range theirs {
		testenv.WriteFile(t, path, "mine")
	}
	testenv.WantError(t, claim(h.Root), "did not make it")
	testenv.WantError(t, h.writeKernelspec(t.Context()), "did not make it")
	if err := h.Uninstall(t.Context(), io.Discard); err != nil {
		t.Fatal(err)
	}
	for _, path := range theirs {
		if text, err := os.ReadFile(path); string(text) != "mine" {
			t.Errorf("%s: %q, %v", path, text, err)
		}
	}
}

func TestJupyterRecipes(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	testenv.WantError(t, jupyter.Choose(t.Context(), t.TempDir()), "install one of micromamba")

	// A tool that fails gives way to the next. These stand in for them.
	bin, dir := t.TempDir(), t.TempDir()
	t.Setenv("PATH", bin)
	for name, script := range map[string]string{
		"conda": "exit 1",
		"uv":    `[ "$1" = pip ] || { /bin/mkdir -p "$2/bin" && /bin/cp "$0" "$2/bin/python"; }`,
	} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := jupyter.Choose(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	if j := testenv.Must(jupyter.Chosen(dir)); j.Lab[0] != filepath.Join(dir, "env", "bin", "python") {
		t.Errorf("%+v", j)
	}
}

func TestJupytersFolderOnMacOS(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", "")
	for value, want := range map[string]string{"1": "/u/Library/Application Support/Jupyter", "Off": "/u/Library/Jupyter"} {
		t.Setenv("JUPYTER_PLATFORM_DIRS", value)
		if got := jupyterFolder("darwin", "/u"); got != want {
			t.Errorf("with JUPYTER_PLATFORM_DIRS=%s: %s", value, got)
		}
	}
}

func TestClosedFolderCannotServeAllUsers(t *testing.T) {
	closed := t.TempDir()
	if err := os.Chmod(closed, 0o700); err != nil {
		t.Fatal(err)
	}
	testenv.WantError(t, openToAll("/bin/sh", filepath.Join(closed, "new", "runtime")), closed+" is closed")
}

func TestScriptsRunFromACloneWithCRLF(t *testing.T) {
	h, clone := Home{Root: t.TempDir()}, fstest.MapFS{}
	for name, text := range testenv.Must(readAll(scriptFolder)) {
		clone[name] = &fstest.MapFile{Data: bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))}
	}
	if err := h.scripts(clone).write(h.Root, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SLICELAB_GO", "echo")
	if out, err := exec.Command(h.Path("scripts/go"), "version").CombinedOutput(); string(out) != "version\n" {
		t.Errorf("the go script printed %q: %v", out, err)
	}
}

func TestGitKeepsLineEndsOnWindows(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFile(t, dir+"/.gitattributes", string(read("../../../.gitattributes")))
	names := []string{"internal/lab/setup/scripts/go", ".ci/run", "Dockerfile", "sim/testdata/a.txt"}
	for _, name := range names {
		testenv.WriteFile(t, dir+"/"+name, "a\nb\n")
	}
	git := exec.Command("sh", "-ec",
		"git init -q; git add .; git -c core.autocrlf=true checkout-index --all --prefix=clone/")
	git.Dir = dir
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for _, name := range names {
		if got := string(read(dir + "/clone/" + name)); got != "a\nb\n" {
			t.Errorf("%s became %q", name, got)
		}
	}
}

func TestADamagedModelIsNotUsed(t *testing.T) {
	h, script := Home{Root: t.TempDir()}, "offerModel()\n"
	whole := script + string(checksumLine([]byte(script)))
	for text, want := range map[string]string{whole: whole, "": "", whole[:20]: "", "O" + whole[1:]: ""} {
		testenv.WriteFile(t, h.Path("slicelab-model.js"), text)
		if got := string(h.Model()); got != want {
			t.Errorf("of %q, the model is %q", text, got)
		}
	}
}
