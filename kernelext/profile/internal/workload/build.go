package workload

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// built is a version of the module, ready to run.
type built struct {
	*load.Overlay
	*Workload
	files    map[string][]byte
	binaries map[string]string
	in       *run.Copy // nil for the user's tree
}

// mostVersions are kept built: one patch and the module without it are run in turns, profiled and not.
const mostVersions = 3

// version returns the module with some files changed. It stays usable until two others have been asked for.
func (w *Workload) version(files map[string][]byte, inCopy bool) (*built, error) {
	i := slices.IndexFunc(w.versions, func(b *built) bool { return (b.in != nil) == inCopy && maps.EqualFunc(b.files, files, bytes.Equal) })
	if i >= 0 {
		b := w.versions[i]
		w.versions = append(slices.Delete(w.versions, i, i+1), b)
		return b, nil
	}
	o, err := w.overlay(files, inCopy)
	if err != nil {
		return nil, err
	}
	b := &built{Overlay: o, Workload: w, files: files, binaries: map[string]string{}}
	if inCopy {
		b.in = w.copy
	}
	if w.versions = append(w.versions, b); len(w.versions) > mostVersions {
		w.versions[0].Close()
		w.versions = w.versions[1:]
	}
	return b, nil
}

// programKey is where a program's binary is kept, apart from that of its package's tests.
const programKey = ""

// build returns a version with the workload's binaries.
func (w *Workload) build(ctx context.Context, files map[string][]byte, inCopy bool) (*built, error) {
	b, err := w.version(files, inCopy)
	switch {
	case err != nil || b.binaries[programKey] != "":
		return b, err
	case w.Kind != report.Program:
		return b, b.buildTests(ctx, w.Packages)
	}
	program := w.Packages
	if program[0] == load.LooseFiles {
		program = looseFiles(w.packages[0], files)
	}
	binary, err := b.Build(ctx, slices.Concat(w.Module.QuickLink(), program)...)
	if err == nil {
		b.binaries[programKey] = binary
	}
	return b, err
}

func (b *built) buildTests(ctx context.Context, packages []string) error {
	binaries, err := b.BuildTests(ctx, slices.DeleteFunc(slices.Clone(packages), func(path string) bool { return b.binaries[path] != "" })...)
	maps.Copy(b.binaries, binaries)
	return err
}

// looseFiles lists a program that was named by its files, with those that an overlay adds.
func looseFiles(p *packages.Package, files map[string][]byte) []string {
	added := slices.DeleteFunc(slices.Collect(maps.Keys(files)), func(path string) bool { return filepath.Dir(path) != filepath.Dir(p.GoFiles[0]) })
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.GoFiles, added))))
}
