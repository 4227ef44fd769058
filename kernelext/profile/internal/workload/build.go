package workload

import (
	"context"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// built is a version of the module, ready to run. The caller closes it.
type built struct {
	*load.Overlay
	*Workload
	binaries map[string]string // by package
	in       *run.Copy         // nil for the user's tree
}

// open prepares the module with some files changed: to run in the user's tree, or else in some folders of a copy.
func (w *Workload) open(files map[string][]byte, inCopy []string) (b *built, err error) {
	b, prefix := &built{Workload: w}, ""
	if inCopy != nil {
		if b.in, err = run.NewCopy(w.Module.Root, inCopy, run.ForTests); err != nil {
			return nil, err
		}
		prefix = b.in.Prefix
	}
	if b.Overlay, err = w.Module.OverlayAt(prefix, files); err != nil {
		b.in.Close()
	}
	return b, err
}

func (b *built) close() {
	b.Reached = xslices.Union(b.Reached, b.in.Reached(b.Module.Root))
	b.in.Close()
	b.Close()
}

// build returns a version with the workload's binaries.
func (w *Workload) build(ctx context.Context, files map[string][]byte, inCopy bool) (*built, error) {
	var folders []string
	if inCopy {
		folders = xslices.Map(w.packages, w.folder)
	}
	b, err := w.open(files, folders)
	if err != nil {
		return nil, err
	}
	if w.Kind == report.Program {
		b.binaries = map[string]string{}
		b.binaries[w.Packages[0]], err = b.Build(ctx, append(w.Module.QuickLink(), w.program()...)...)
	} else {
		b.binaries, err = b.BuildTests(ctx, w.Packages...)
	}
	if err != nil {
		b.close()
	}
	return b, err
}

// program names the main package for the go command: by its path, or else by its files.
func (w *Workload) program() []string {
	if p := w.packages[0]; p.PkgPath == load.LooseFiles {
		return p.GoFiles
	}
	return w.Packages
}
