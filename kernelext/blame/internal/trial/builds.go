// Package trial builds versions of a module's tests and runs them, in a copy of its tree.
package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom"
)

// Runner holds the test binaries of a module. Those that have been built may run side by side.
type Runner struct {
	Module    *load.Module
	Flags     Flags
	Sites     []*cure.Site
	Points    *freedom.Points
	LeftAlone []string // the files that have no switches
	Runs      atomic.Int64

	switchable, watchable []*load.File

	copy     *run.Copy
	binaries map[string]string // by version and import path
	overlays []*load.Overlay
}

// Version is a way to build the tests. The zero value is the code as written.
type Version struct {
	Level   Level
	Diffs   []*cure.Site // these are fixed for good, by the very diffs that a finding shows
	Tracked []*cure.Site // with Watched: a picture can be taken at these
}

// Level is how much is put into the code. Each changes more of what escapes and is inlined.
type Level int

// The levels.
const (
	Plain    Level = iota
	Switched       // every site is behind a switch
	Watched        // and package caller is called at each point
)

// Start finds the sites and the points, and builds the tests of some packages as written.
func Start(ctx context.Context, m *load.Module, flags Flags, tested []*packages.Package) (r *Runner, err error) {
	if err := cure.CheckToolchain(m); err != nil {
		return nil, err
	}
	flags.TestFlags = m.WithGOFLAGS(flags.TestFlags)
	r = &Runner{Module: m, Flags: flags, binaries: map[string]string{}}
	if r.switchable, err = cure.Above(ctx, m, "syscall"); err != nil {
		return nil, err
	}
	if r.watchable, err = cure.Above(ctx, m, freedom.Imports...); err != nil {
		return nil, err
	}
	dirs := xslices.Map(tested, func(p *packages.Package) string { return p.Dir })
	if r.copy, err = run.NewCopy(m.Root, dirs, run.ForTests); err != nil {
		return nil, err
	}
	if err := r.Build(ctx, Version{}, tested...); err != nil {
		r.Close()
		return nil, err
	}
	r.findSites()
	return r, nil
}

func (r *Runner) findSites() {
	alone := xslices.Without(r.Module.Files, r.switchable)
	r.LeftAlone = slices.Concat(r.Module.Unread, xslices.Map(alone, func(f *load.File) string { return f.Name }))
	r.Sites = cure.Find(r.switchable...)
	r.Points = freedom.Find(xslices.Without(r.watchable, alone))
}

// Close removes the binaries and the copy.
func (r *Runner) Close() {
	r.copy.Close()
	for _, overlay := range r.overlays {
		overlay.Close()
	}
}

// Reached returns the user's files that the runs have changed.
func (r *Runner) Reached() []string { return r.copy.Reached(r.Module.Root) }

// BuildAltered builds the tests of some packages with switches, and with points too.
//
// A file that does not compile once it is altered is left alone, as may happen to code
// for a newer Go than this program knows. The Sites and the Points are then found anew.
func (r *Runner) BuildAltered(ctx context.Context, tested []*packages.Package) error {
	for {
		err := r.Build(ctx, Version{Level: Switched}, tested...)
		if err == nil && len(r.Points.All) > 0 {
			err = r.Build(ctx, Version{Level: Watched}, tested...)
		}
		failure, ok := errors.AsType[*load.BuildError](err)
		if !ok {
			return err
		}
		i := slices.IndexFunc(r.switchable, func(f *load.File) bool { return f.Name == failure.File })
		if i < 0 {
			return fmt.Errorf("the tests compile, but not with slicelab's switches: %w", err)
		}
		r.switchable = slices.Delete(r.switchable, i, i+1)
		r.findSites()
		clear(r.binaries)
	}
}

// Build builds a version of the tests of some packages, unless that has been done.
func (r *Runner) Build(ctx context.Context, v Version, tested ...*packages.Package) error {
	if len(tested) == 1 && r.binaries[v.key(tested[0].PkgPath)] != "" {
		return nil
	}
	files, err := r.files(v)
	if err != nil {
		return err
	}
	overlay, err := r.Module.OverlayAt(r.copy.Prefix, files)
	if err != nil {
		return err
	}
	r.overlays = append(r.overlays, overlay)
	built, err := overlay.BuildTests(ctx, xslices.Map(tested, func(p *packages.Package) string { return p.PkgPath })...)
	for path, binary := range built {
		r.binaries[v.key(path)] = binary
	}
	return err
}

func (r *Runner) files(v Version) (map[string][]byte, error) {
	if v.Level == Plain {
		return cure.Cured(v.Diffs...), nil
	}
	sites := r.Sites
	if len(v.Diffs) > 0 { // only spare capacity is still needed
		sites = xslices.Filter(sites, func(s *cure.Site) bool { return s.Call != nil })
	}
	edits := append(cure.Switches(r.Module, sites), cure.Edits(v.Diffs...)...)
	if v.Level == Watched { // the first edit is the outer, and a point must see what a fix has done
		edits = append(r.Points.Edits(r.Module, v.Tracked), edits...)
	}
	files, err := cure.Overlay(r.Module, edits)
	if err == nil && v.Level == Watched {
		freedom.AddSource(r.Module, files)
	}
	return files, err
}

func (v Version) key(path string) string {
	return fmt.Sprint(v.Level, path, Key(v.Diffs), Key(v.Tracked))
}

// Key is the same for the same sites in any order.
func Key(sites []*cure.Site) string {
	return fmt.Sprint(slices.Sorted(slices.Values(xslices.Map(sites, func(s *cure.Site) int { return s.ID }))))
}
