package setup

import (
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/lab/jupyter"
	"github.com/slicelab/slicelab/internal/render/pinned"
	"github.com/slicelab/slicelab/internal/testenv"
)

func TestOnlyThePinnedBuildIsTaken(t *testing.T) {
	t.Setenv("PATH", "") // no npm
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.Path) }))
	defer server.Close()
	t.Setenv("SLICELAB_CDN", server.URL+"/npm/")
	t.Setenv("SLICELAB_ECHARTS_URL", server.URL)
	sum := sha512.Sum384([]byte("/npm/a@1/dist/b/c.js"))
	good := pinned.File{Package: "a@1", Path: "b/c.js", Integrity: "sha384-" + base64.StdEncoding.EncodeToString(sum[:])}
	for _, bad := range []pinned.File{pinned.ECharts, pinned.Reveal, pinned.TemmlFont} {
		if got, err := fetch(t.Context(), t.TempDir(), []pinned.File{good, bad}); got != nil || !errors.Is(err, errCorrupt) {
			t.Errorf("%s: got %q, %v", bad.Path, got, err)
		}
	}
	p := Home{Root: t.TempDir()}.pinned("a", "A", "", good)
	if before, err := p.intact(), p.make(t.Context(), t.TempDir()); before || err != nil || !p.intact() {
		t.Errorf("intact before: %t, and after: %t, %v", before, p.intact(), err)
	}
}

func TestOptionalPartIsNotFatal(t *testing.T) {
	var progress strings.Builder
	in := Installer{Home: Home{Root: t.TempDir()}, Progress: &progress}
	p := part{name: "extra", title: "Extra", without: "less shows", make: func(context.Context, string) error { return errCorrupt }}
	if err := in.build(t.Context(), p, p.title); err != nil || !strings.Contains(progress.String(), "less shows") || !strings.Contains(in.diagnose(p), "checksum") {
		t.Errorf("%v; said %q; doctor says %q", err, progress.String(), in.diagnose(p))
	}
}

func TestOtherPeoplesFoldersAreLeftAlone(t *testing.T) {
	h := Home{Root: t.TempDir(), Kernelspec: t.TempDir()}
	theirs := []string{h.Path("notes.txt"), filepath.Join(h.Kernelspec, "kernel.json")}
	for _, path := range theirs {
		testenv.WriteFile(t, path, "mine")
	}
	testenv.WantError(t, claim(h.Root), "did not make it")
	testenv.WantError(t, h.writeKernelspec(toolchain{}), "did not make it")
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
