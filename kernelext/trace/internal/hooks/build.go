// Package hooks builds the traced program: the user's source with calls to the probe,
// compiled so that it makes the same decisions about the stack as the plain one.
package hooks

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
	"github.com/slicelab/slicelab/sim"
)

// Config says how to trace.
type Config struct {
	Target sim.Target  // if it is not the toolchain's, the model grows every append
	From   string      // the function or line at which the steps begin
	Cure   []edit.Edit // is built in, and leaves the sites as they are
}

// Traced is the program with its hooks.
type Traced struct {
	Binary string
	Plan   probe.Plan
	// Nodes and Places are by site.
	Nodes  []ast.Node
	Places []program.Place
	Moves  []Move
	// Affected is where the compiler uses the stack otherwise than in the plain program.
	Affected []program.Place
}

// Build instruments a program and compiles it.
func Build(ctx context.Context, p *program.Program, c Config) (*Traced, error) {
	output, err := p.CompilerOutput(ctx)
	if err != nil {
		return nil, err
	}
	plain, replay := parseReport(p, output), c.Target != p.Module.Target
	files, home, err := probeFiles(p)
	if err != nil {
		return nil, err
	}
	in := newInstrumenter(findBuffers(findVariables(p, plain), c.Target), replay)
	maps.Copy(files, in.sources(home+"/probe", c.Cure))
	if len(in.Plan.Sites) > probe.MaxSites {
		return nil,
			fmt.Errorf("the program has %d places to watch, and the limit is %d: trace a package further down, "+
				"through one of its tests",
				len(in.Plan.Sites), probe.MaxSites)
	}
	gcflags, err := tracedFlags(p, plain)
	if err = cmp.Or(err, in.beginAt(c.From)); err != nil {
		return nil, err
	}
	// The probe reads memory that is not its own, which is no race of the program's.
	binary, printed, err := p.Build(ctx, files, gcflags, "-gcflags="+home+"/...=-race=false -d=checkptr=0")
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx),
			fmt.Errorf("the code compiles, but slicelab could not instrument it: %s",
				err.Error())) // not a CompileError of the user's
	}
	if in.Binary, in.Moves = binary, in.moves(); !replay {
		in.Affected = slices.DeleteFunc(affectedPlaces(plain, parseReport(p, printed)), in.startsGoroutine)
	}
	return &in.Traced, nil
}

func tracedFlags(p *program.Program, plain *report) (string, error) {
	flags, profile, file := "-m", plain.inliningProfile(), filepath.Join(p.Scratch, "inlining.txt")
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
func probeFiles(p *program.Program) (files map[string][]byte, home string, err error) {
	files = map[string][]byte{}
	home, dir := p.Module.NewPackage("slicelabprobe")
	if !p.InModule {
		home, dir = probeModule, probeRoot
		goMod := filepath.Join(p.Module.Root, "go.mod")
		text, failed := os.ReadFile(goMod)
		files[goMod], err = fmt.Appendf(text, "\nrequire %s v0.0.0\nreplace %[1]s => %s\n", home, dir), failed
		files[path.Join(dir, "go.mod")] = []byte("module " + home + "\ngo 1.23\n")
	}
	for name, source := range map[string]fs.ReadDirFS{"live": live.Source, "probe": probe.Source} {
		entries, failed := source.ReadDir(".")
		for _, entry := range entries {
			text, _ := fs.ReadFile(source, entry.Name()) // it is embedded
			files[filepath.Join(dir, name, entry.Name())] = []byte(probeLanguage + strings.ReplaceAll(string(text),
				livePath, home+"/live"))
		}
		err = cmp.Or(err, failed)
	}
	files[filepath.Join(dir, "probe", "source.go")] = []byte("package probe\n\nfunc init() { Start() }\n")
	return files, home, err
}
