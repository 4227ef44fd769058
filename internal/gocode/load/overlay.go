package load

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/proc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Overlay is a version of a module in which some files differ. It lives in a
// temporary folder, which Close removes.
type Overlay struct {
	Dir    string // the temporary folder; callers may keep files in it
	module *Module
	prefix string            // see OverlayAt
	stored map[string]string // the file in Dir that stands for each path
}

// Overlay makes a version of the module with these contents at these absolute
// paths, which need not exist. With no files, it is the module as written.
func (m *Module) Overlay(files map[string][]byte) (*Overlay, error) { return m.OverlayAt("", files) }

// OverlayAt is [Module.Overlay] for code that will run in a copy of the tree, whose
// paths start with prefix. A package that asks where its source is gets the copy's path.
func (m *Module) OverlayAt(prefix string, files map[string][]byte) (*Overlay, error) {
	dir, err := os.MkdirTemp("", "slicelab-")
	if err != nil {
		return nil, err
	}
	o := &Overlay{dir, m, prefix, map[string]string{}}
	if err := o.store(files); err != nil {
		o.Close()
		return nil, err
	}
	return o, nil
}

// Close removes the temporary folder.
func (o *Overlay) Close() { _ = os.RemoveAll(o.Dir) } // there is nothing to do if it fails

func (o *Overlay) store(files map[string][]byte) error {
	all := map[string][]byte{}
	maps.Copy(all, o.module.Sources)
	maps.Copy(all, files)
	o.relocate(all)
	files, err := o.leaveModuleCache(all)
	if err != nil {
		return err
	}
	for path, text := range files {
		o.stored[path] = filepath.Join(o.Dir, fmt.Sprintf("%d-%s", len(o.stored), filepath.Base(path)))
		if err := os.WriteFile(o.stored[path], text, 0o600); err != nil {
			return err
		}
	}
	text, err := json.Marshal(map[string]any{"Replace": o.stored})
	return cmp.Or(err, os.WriteFile(o.index(), text, 0o600))
}

// relocate gives the copy's path to each file of a package that asks where its source is.
func (o *Overlay) relocate(files map[string][]byte) {
	if o.prefix == "" || o.module.hasFlag("trimpath") {
		return
	}
	asks := map[string]bool{}
	for _, f := range o.module.Files {
		if mod := f.Package.Module; mod != nil && mod.Main && bytes.Contains(f.Source, []byte("runtime.Caller")) {
			asks[f.Package.Dir] = true
		}
	}
	for _, f := range o.module.Files {
		if text, changed := files[f.Path]; asks[f.Package.Dir] {
			if !changed {
				text = f.Source
			}
			files[f.Path] = fmt.Appendf(nil, "//line %s:1:1\n%s", filepath.Join(o.prefix, f.Path),
				bytes.TrimPrefix(text, []byte("\uFEFF")))
		}
	}
}

func (o *Overlay) index() string { return filepath.Join(o.Dir, "overlay.json") }

// Command prepares `go VERB ARGS` on this version, with the module's build flags.
func (o *Overlay) Command(ctx context.Context, verb string, args ...string) *exec.Cmd {
	m := o.module
	cmd := proc.Command(ctx, "go", slices.Concat([]string{verb, "-overlay=" + o.index()}, m.BuildFlags, args)...)
	cmd.Dir, cmd.Env = m.Dir, slices.Concat(goEnviron(), m.Env, []string{"PWD=" + m.Dir, "GOTMPDIR=" + o.Dir})
	return cmd
}

// goEnviron has the compiler and the linker collect less garbage, unless the user says otherwise.
func goEnviron() []string { return append([]string{"GOGC=400"}, os.Environ()...) }

// Go runs a [Overlay.Command] that builds, and returns all that it printed. If
// it fails, the error is a [*BuildError].
func (o *Overlay) Go(ctx context.Context, verb string, args ...string) (string, error) {
	out, err := o.Command(ctx, verb, args...).CombinedOutput()
	if errors.As(err, new(*exec.ExitError)) {
		err = o.module.explain(o.originalPaths(string(out)))
	}
	return string(out), cmp.Or(context.Cause(ctx), err)
}

// originalPaths undoes the overlay's names, which the compiler uses in errors.
func (o *Overlay) originalPaths(output string) string {
	for original, stored := range o.stored {
		relative, _ := filepath.Rel(o.module.Dir, stored)
		output = strings.NewReplacer(relative+":", original+":", stored+":", original+":").Replace(output)
	}
	if relative, _ := filepath.Rel(o.module.Dir, o.prefix); o.prefix != "" {
		output = strings.NewReplacer(relative, "", o.prefix, "").Replace(output)
	}
	return output
}

// Build builds a main package, given as flags and then an import path or files,
// and returns the binary.
func (o *Overlay) Build(ctx context.Context, args ...string) (string, error) {
	dir, err := os.MkdirTemp(o.Dir, "bin")
	if err != nil {
		return "", err
	}
	binary := filepath.Join(dir, "program")
	_, err = o.Go(ctx, "build", append([]string{"-o=" + binary}, args...)...)
	return binary, err
}

// BuildTests builds the tests of packages that have some, and returns the binary
// for each import path. Like go test, run it in the package's folder.
func (o *Overlay) BuildTests(ctx context.Context, paths ...string) (map[string]string, error) {
	if slices.Contains(paths, LooseFiles) {
		return nil, errors.New(
			"tests cannot be named by their files: give the package's folder, and choose tests with -run",
		)
	}
	binaries := map[string]string{}
	for len(paths) > 0 {
		dir, err := os.MkdirTemp(o.Dir, "bin")
		if err != nil {
			return nil, err
		}
		args := append(o.module.QuickLink(), "-c", "-vet=off", "-o="+dir+string(filepath.Separator))
		var later []string // one command cannot write two binaries of the same name
		for _, namesakes := range xslices.GroupBy(paths, testBinaryName) {
			path := namesakes[0]
			binaries[path] = filepath.Join(dir, testBinaryName(path))
			args, later = append(args, path), append(later, namesakes[1:]...)
		}
		if _, err := o.Go(ctx, "test", args...); err != nil {
			return nil, err
		}
		paths = later
	}
	return binaries, nil
}
