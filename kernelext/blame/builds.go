package blame

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/run"
)

// builds holds the test binaries of each package, by import path.
type builds struct {
	module    *load.Module
	sites     []*cure.Site
	leftAlone []string
	copy      *run.Copy // where all of them run

	plain    map[string]string // as written
	switched map[string]string // with every site behind a switch
	cured    map[string]string // with some diffs applied, by those and the import path
	overlays []*load.Overlay
}

func (b *builds) close() {
	b.copy.Close()
	for _, overlay := range b.overlays {
		overlay.Close()
	}
}

// scratch is a folder that goes when the search ends.
func (b *builds) scratch() string { return b.overlays[0].Dir }

func (b *builds) build(ctx context.Context) (err error) {
	var paths, dirs []string
	for _, p := range b.module.Tested {
		paths, dirs = append(paths, p.PkgPath), append(dirs, p.Dir)
	}
	if b.copy, err = run.NewCopy(b.module.Root, dirs, run.ForTests); err != nil {
		return err
	}
	b.cured = map[string]string{}
	if b.plain, err = b.buildWith(ctx, nil, paths...); err != nil {
		return err
	}
	return b.buildSwitched(ctx, paths)
}

// buildSwitched leaves alone any file that does not compile with its switches,
// as may happen to code for a newer Go than this program knows.
func (b *builds) buildSwitched(ctx context.Context, paths []string) error {
	files, err := cure.Switchable(ctx, b.module)
	if err != nil {
		return err
	}
	for {
		b.sites, b.leftAlone = cure.Find(files...), slices.Clone(b.module.Unread)
		for _, f := range without(b.module.Files, files) {
			b.leftAlone = append(b.leftAlone, f.Name)
		}
		switched, err := cure.Switched(b.module, b.sites)
		if err != nil {
			return err
		}
		b.switched, err = b.buildWith(ctx, switched, paths...)
		failure, ok := errors.AsType[*load.BuildError](err)
		if !ok {
			return err
		}
		i := slices.IndexFunc(files, func(f *load.File) bool { return f.Name == failure.File })
		if i < 0 {
			return fmt.Errorf("the tests compile, but not with slicelab's switches: %w", err)
		}
		files = slices.Delete(files, i, i+1)
	}
}

func (b *builds) buildWith(ctx context.Context, files map[string][]byte, paths ...string) (map[string]string, error) {
	overlay, err := b.module.OverlayAt(b.copy.Prefix, files)
	if err != nil {
		return nil, err
	}
	b.overlays = append(b.overlays, overlay)
	return overlay.BuildTests(ctx, paths...)
}

// buildCured builds a package's tests with the very diffs that a finding shows.
// Only the appends in spare keep their switches.
func (b *builds) buildCured(ctx context.Context, path string, cured, spare []*cure.Site) (string, error) {
	key := fmt.Sprint(path, ids(cured), ids(spare))
	if b.cured[key] != "" {
		return b.cured[key], nil
	}
	files, err := cure.Switched(b.module, spare, cured...)
	if err != nil {
		return "", err
	}
	binaries, err := b.buildWith(ctx, files, path)
	b.cured[key] = binaries[path]
	return binaries[path], err
}

func ids(sites []*cure.Site) (all []int) {
	for _, site := range sites {
		all = append(all, site.ID)
	}
	slices.Sort(all)
	return all
}
