package trace

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/gotool"
	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/kernelext/trace/internal/probe"
	"github.com/slicelab/slicelab/sim"
)

const (
	module    = "github.com/slicelab/slicelab"
	probePath = module + "/kernelext/trace/internal/probe"
	// The probe is overlaid on a folder that does not exist. The path is part of
	// the build cache's key, so a fixed one has it compiled only once.
	probeRoot = "/slicelab-probe"
)

var goEnv = []string{"GOWORK=off", "GOGC=off", "GOMEMLIMIT=512MiB"}

// workspace is a temporary module in which a program is built.
type workspace struct {
	dir       string
	toolchain sim.Target
}

func newWorkspace(ctx context.Context, p *program) (w *workspace, err error) {
	w = &workspace{}
	if w.dir, err = os.MkdirTemp("", "slicelab-trace-"); err != nil {
		return nil, err
	}
	if err := w.fill(ctx, p); err != nil {
		w.remove()
		return nil, err
	}
	return w, nil
}

func (w *workspace) remove() { _ = os.RemoveAll(w.dir) } // there is nothing to do if it fails

func (w *workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workspace) write(name, text string) error {
	if err := os.MkdirAll(filepath.Dir(w.path(name)), 0o755); err != nil {
		return err
	}
	return os.WriteFile(w.path(name), []byte(text), 0o644)
}

// env keeps the go command's own temporary files where they are removed with the rest.
func (w *workspace) env() []string { return append([]string{"GOTMPDIR=" + w.dir}, goEnv...) }

func (w *workspace) fill(ctx context.Context, p *program) error {
	out, err := gotool.Output(ctx, w.dir, w.env(), "env", "GOVERSION", "GOARCH")
	if err != nil {
		return err
	}
	found := strings.Fields(string(out))
	release, _, _ := strings.Cut(found[0], "-")
	if w.toolchain, err = sim.ParseTarget(release, found[len(found)-1]); err != nil {
		return err
	}
	// Its path lets the module import the probe, which is internal.
	goMod := fmt.Sprintf("module %s/kernelext/trace/snippet\ngo %v\nrequire %[1]s v0.0.0\nreplace %[1]s => %[3]s\n", module, w.toolchain.Go, probeRoot)
	if err := cmp.Or(w.write("go.mod", goMod), w.write("plain/main.go", p.source), w.overlayProbe()); err != nil {
		return err
	}
	for _, imported := range p.imports() {
		if isThirdParty(imported) {
			_, err := gotool.Output(ctx, w.dir, w.env(), "list", "-mod=mod", "-overlay=overlay.json", "./plain")
			return err
		}
	}
	return nil
}

func (w *workspace) overlayProbe() error {
	files := map[string]string{
		"go.mod": "module " + module + "\ngo 1.23\n",
		"kernelext/trace/internal/probe/start.go": "package probe\n\nfunc init() { Start() }\n",
	}
	for dir, source := range map[string]fs.ReadDirFS{"internal/live": live.Source, "kernelext/trace/internal/probe": probe.Source} {
		entries, err := source.ReadDir(".")
		for _, entry := range entries {
			text, failed := fs.ReadFile(source, entry.Name())
			files[path.Join(dir, entry.Name())], err = string(text), cmp.Or(err, failed)
		}
		if err != nil {
			return err
		}
	}
	overlay := map[string]string{}
	for name, text := range files {
		stored := filepath.Join("_probe", strings.ReplaceAll(name, "/", "-"))
		if err := w.write(stored, text); err != nil {
			return err
		}
		overlay[path.Join(probeRoot, name)] = w.path(stored)
	}
	text, err := json.Marshal(map[string]any{"Replace": overlay})
	return cmp.Or(err, w.write("overlay.json", string(text)))
}

func (p *program) imports() (paths []string) {
	for _, spec := range p.file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		paths = append(paths, imported)
	}
	return paths
}
