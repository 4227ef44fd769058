package trace

import (
	"cmp"
	"context"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/sim"
)

const reportFlags = "-m -S"

// flag returns the last value that the user gave to a flag of the go command.
func (w *workspace) flag(name string) (value string, given bool) {
	for _, flag := range w.flags {
		if key, text, _ := strings.Cut(strings.TrimLeft(flag, "-"), "="); key == name {
			value, given = text, text != "false"
		}
	}
	return value, given
}

func (w *workspace) hasFlag(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { _, given := w.flag(name); return given })
}

// gcflags adds to the user's flags for the main package, which a later -gcflags would replace.
func (w *workspace) gcflags(own string) string {
	users, _ := w.flag("gcflags")
	if !strings.HasPrefix(users, "-") {
		_, users, _ = strings.Cut(users, "=")
	}
	// The go command ignores go.mod's go line for files that are named one by one.
	if w.inModule && w.whole && version.Compare(version.Lang(w.Go), "go"+w.Target.Go.String()) < 0 {
		own += " -lang=" + version.Lang(w.Go)
	}
	return "-gcflags=-dwarf=false " + users + " " + own
}

func (w *workspace) overlay(files map[string][]byte) (*load.Overlay, error) {
	overlay, err := w.Overlay(files)
	if err == nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.overlays = append(w.overlays, overlay)
	}
	return overlay, err
}

// compilerOutput returns what the compiler says of the plain program, without waiting for it to be linked.
func (w *workspace) compilerOutput(ctx context.Context) (string, error) {
	if output, ok := w.earlyOutput[w.gcflags(reportFlags)]; ok {
		return output, nil
	}
	output, err := compileOnly(ctx, w.Module, w.gcflags(reportFlags))
	return output, w.explain(err)
}

// compileEarly has the compiler's output ready when the program has been loaded, if it needs no module fetched.
func (w *workspace) compileEarly(ctx context.Context, gcflags string) func(*load.Module) {
	return func(m *load.Module) {
		flags := []string{gcflags}
		if slices.Contains(m.BuildFlags, "-mod=mod") {
			flags = append(flags, "-mod=readonly") // go.mod is the loader's to change
		}
		if output, err := compileOnly(ctx, m, flags...); err == nil {
			w.earlyOutput = map[string]string{gcflags: output}
		}
	}
}

func compileOnly(ctx context.Context, m *load.Module, flags ...string) (string, error) {
	overlay, err := m.Overlay(nil)
	if err != nil {
		return "", err
	}
	defer overlay.Close()
	return overlay.Go(ctx, "list", slices.Concat([]string{"-export"}, flags, m.Patterns)...)
}

// build makes a binary of the program with some files changed, and returns what the compiler printed.
func (w *workspace) build(ctx context.Context, files map[string][]byte, gcflags string, flags ...string) (binary, printed string, err error) {
	overlay, err := w.overlay(files)
	if err != nil {
		return "", "", err
	}
	binary = filepath.Join(overlay.Dir, "program")
	flags = append(flags, "-o="+binary, w.gcflags(gcflags))
	printed, err = overlay.Go(ctx, "build", append(flags, w.Patterns...)...)
	return binary, printed, w.explain(err)
}

func (t *tracer) buildTraced(ctx context.Context) (string, error) {
	output, err := t.compilerOutput(ctx)
	if err != nil {
		return "", err
	}
	plain := parseReport(output)
	files, home, err := t.probeFiles()
	if err != nil {
		return "", err
	}
	b := findBuffers(findVariables(t.main), plain, t.result.Target)
	t.instrumented = newInstrumenter(b, t.result.Source == sim.Simulated)
	files[t.main.Path], t.result.Moves = t.instrumented.source(home+"/probe"), b.moves()
	gcflags, err := t.tracedFlags(plain)
	if err != nil {
		return "", err
	}
	// The probe reads memory that is not its own, which is no race of the program's.
	binary, printed, err := t.build(ctx, files, gcflags, "-gcflags="+home+"/...=-race=false -d=checkptr=0")
	if err != nil {
		return "", cmp.Or(context.Cause(ctx), fmt.Errorf("the code compiles, but slicelab could not instrument it: %s", err.Error())) // not a CompileError of the user's
	}
	if t.result.Source == sim.Measured {
		t.result.Affected = affectedLines(plain, parseReport(printed))
	}
	return binary, nil
}

func (w *workspace) tracedFlags(plain *report) (string, error) {
	flags, profile, file := "-m", plain.inliningProfile(), filepath.Join(w.dir, "inlining.txt")
	if len(plain.calls("moveSlice")) > 0 {
		flags += " -S"
	}
	if profile == "" {
		return flags, nil
	}
	flags += " '-pgoprofile=" + file + "' -d=pgoinlinebudget=1000000,pgoinlinecdfthreshold=100,pgodevirtualize=0"
	return flags, os.WriteFile(file, []byte(profile), 0o600)
}

const (
	livePath = "github.com/slicelab/slicelab/internal/live"
	// Outside a user's module the probe is a module, overlaid on a folder that does not
	// exist. The folder is part of the build cache's key, so a fixed one has it compiled only once.
	probeModule, probeRoot = "slicelab.invalid", "/slicelab-probe"
	// The probe may be in a module whose go line is older than its code.
	probeLanguage = "//go:build go1.23\n\n"
)

// probeFiles returns the overlay that adds the probe, and the import path above its packages.
func (w *workspace) probeFiles() (files map[string][]byte, home string, err error) {
	files = map[string][]byte{}
	home, dir := w.NewPackage("slicelabprobe")
	if !w.inModule {
		home, dir = probeModule, probeRoot
		goMod := filepath.Join(w.Root, "go.mod")
		text, failed := os.ReadFile(goMod)
		files[goMod], err = fmt.Appendf(text, "\nrequire %s v0.0.0\nreplace %[1]s => %s\n", home, dir), failed
		files[path.Join(dir, "go.mod")] = []byte("module " + home + "\ngo 1.23\n")
	}
	for name, source := range map[string]fs.ReadDirFS{"live": live.Source, "probe": probe.Source} {
		entries, failed := source.ReadDir(".")
		for _, entry := range entries {
			text, _ := fs.ReadFile(source, entry.Name()) // it is embedded
			files[filepath.Join(dir, name, entry.Name())] = []byte(probeLanguage + strings.ReplaceAll(string(text), livePath, home+"/live"))
		}
		err = cmp.Or(err, failed)
	}
	files[filepath.Join(dir, "probe", "source.go")] = []byte("package probe\n\nfunc init() { Start() }\n")
	return files, home, err
}
