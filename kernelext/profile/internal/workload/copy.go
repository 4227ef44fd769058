package workload

import (
	"maps"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// overlay prepares a version of the module: to run in the user's tree, or else in a copy of it.
func (w *Workload) overlay(files map[string][]byte, inCopy bool) (_ *load.Overlay, err error) {
	if !inCopy {
		return w.Module.Overlay(files)
	}
	if w.copy == nil {
		dirs := slices.AppendSeq(xslices.Map(w.packages, w.folder), maps.Values(w.folders))
		if w.copy, err = run.NewCopy(w.Module.Root, slices.Compact(slices.Sorted(slices.Values(dirs))), run.ForTests); err != nil {
			return nil, err
		}
	}
	return w.Module.OverlayAt(w.copy.Prefix, files)
}

// Clean removes what was built, and the copy of the user's tree.
func (w *Workload) Clean() {
	if w == nil {
		return
	}
	for _, b := range w.versions {
		b.Close()
	}
	if w.versions = nil; w.copy != nil {
		w.reached = w.Reached()
		w.copy.Close()
		w.copy = nil
	}
}

// Reached returns the user's files that changed while altered code ran in the copy.
func (w *Workload) Reached() []string {
	if w == nil {
		return nil
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(w.reached, w.copy.Reached(w.Module.Root)))))
}
