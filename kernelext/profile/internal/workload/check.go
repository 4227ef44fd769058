package workload

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Folders has that of each of some packages.
type Folders map[string]string

// Dependents returns the packages with tests that can see a change
// in these files: of the whole module if it is the user's own, else of the workload.
func (w *Workload) Dependents(ctx context.Context, changed []*load.File) (Folders, error) {
	b, err := w.open(nil, nil)
	if err != nil {
		return nil, err
	}
	defer b.close()
	patterns, touched := slices.Clone(w.Packages), map[string]bool{}
	for _, f := range changed {
		touched[f.Package.PkgPath], patterns = true, append(patterns, f.Package.PkgPath)
		if m := f.Package.Module; m != nil && m.Main {
			patterns = append(patterns, filepath.Join(m.Dir, "..."))
		}
	}
	flags := []string{"-e", "-test", "-f={{.Dir}}\t{{.ImportPath}}{{range .Deps}} {{.}}{{end}}"}
	out, err := b.Command(ctx, "list",
		append(flags, xslices.Without(patterns, []string{load.LooseFiles})...)...).Output()
	folders := Folders{}
	for line := range strings.Lines(string(out)) {
		dir, packages, _ := strings.Cut(line, "\t")
		deps := strings.Fields(packages)
		path, isTest := strings.CutSuffix(deps[0], ".test")
		if isTest && slices.ContainsFunc(deps, func(dep string) bool { return touched[dep] }) {
			folders[path] = dir
		}
	}
	return folders, cmp.Or(context.Cause(ctx), err)
}

// Checked is how the tests of some packages went.
type Checked struct {
	Packages []string // those in which a test passed
	Tests    int      // how many passed, without subtests
	// Failing has "package TestName", or just the package if it fails outside any test.
	Failing []string
}

// Check runs all tests of some [Workload.Dependents] on a version of the module.
// They get the user's flags, but for the ones that choose or repeat the work.
func (w *Workload) Check(ctx context.Context, files map[string][]byte, folders Folders) (c Checked, err error) {
	b, err := w.open(files, slices.Sorted(maps.Values(folders)))
	if err != nil {
		return c, err
	}
	defer b.close()
	packages := slices.Sorted(maps.Keys(folders))
	binaries, err := b.BuildTests(ctx, packages...)
	if err != nil {
		return c, err
	}
	args := w.flags.Without("run", "bench", "benchtime", "benchmem", "count", "failfast", "list").
		Without(writesFile...).Binary
	transcripts := make([]*run.Transcript, len(packages))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range packages {
		group.Go(func() (err error) {
			p := run.Program{Binary: binaries[path], Args: args, Dir: folders[path], Copy: b.in,
				Limits: run.Limits{Time: w.Timeout}}
			transcripts[i], err = p.Test(ctx)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return c, err
	}
	for i, t := range transcripts {
		if passed := len(t.Tests(func(e run.Ending) bool { return e == run.Passed })); passed > 0 {
			c.Tests, c.Packages = c.Tests+passed, append(c.Packages, packages[i])
		}
		for _, name := range t.Names {
			if t.Endings[name].Bad() {
				c.Failing = append(c.Failing, strings.TrimSuffix(packages[i]+" "+name, " "+run.OutsideTests))
			}
		}
	}
	return c, nil
}
