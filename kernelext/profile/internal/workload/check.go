package workload

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/run"
)

// Dependents returns the packages with tests that can see a change in these
// files: of the whole module if it is the user's own, else of the workload.
func (w *Workload) Dependents(ctx context.Context, changed []string) ([]string, error) {
	o, err := w.Module.Overlay(nil)
	if err != nil {
		return nil, err
	}
	defer o.Close()
	patterns, touched := slices.Clone(w.Packages), map[string]bool{}
	for _, f := range w.Module.Files {
		if !slices.Contains(changed, f.Path) {
			continue
		}
		touched[f.Package.PkgPath], patterns = true, append(patterns, f.Package.PkgPath)
		if m := f.Package.Module; m != nil && m.Main {
			patterns = append(patterns, filepath.Join(m.Dir, "..."))
		}
	}
	patterns = slices.DeleteFunc(patterns, func(p string) bool { return p == load.LooseFiles })
	out, err := o.Command(ctx, "list", append([]string{"-e", "-test", "-f={{.ImportPath}}{{range .Deps}},{{.}}{{end}}\t{{.Dir}}"}, patterns...)...).Output()
	var dependents []string
	w.Clean() // the next copy takes in their folders
	w.folders = map[string]string{}
	for line := range strings.Lines(string(out)) {
		line, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
		deps := strings.Split(line, ",")
		path, isTest := strings.CutSuffix(deps[0], ".test")
		if isTest && slices.ContainsFunc(deps, func(dep string) bool { dep, _, _ = strings.Cut(dep, " "); return touched[dep] }) {
			dependents, w.folders[path] = append(dependents, path), dir
		}
	}
	slices.Sort(dependents)
	return dependents, errors.Join(context.Cause(ctx), err)
}

// Checked is how the tests of some packages went.
type Checked struct {
	Packages []string // those in which a test passed
	Tests    int      // how many passed, without subtests
	// Failing has "package TestName", or just the package if it fails outside any test.
	Failing []string
}

// Check runs all tests of some packages on a version of the module, whatever
// -run chose for the profile.
func (w *Workload) Check(ctx context.Context, files map[string][]byte, packages []string) (c Checked, err error) {
	transcripts := make([]*run.Transcript, len(packages))
	err = w.inEach(ctx, files, packages, func(ctx context.Context, i int, p run.Program) (err error) {
		transcripts[i], err = p.Test(ctx)
		return err
	})
	for i := 0; err == nil && i < len(packages); i++ {
		t := transcripts[i]
		if passed := len(t.Tests(func(e run.Ending) bool { return e == run.Passed })); passed > 0 {
			c.Tests, c.Packages = c.Tests+passed, append(c.Packages, packages[i])
		}
		for _, name := range t.Names {
			if t.Endings[name].Bad() {
				c.Failing = append(c.Failing, strings.TrimSuffix(packages[i]+" "+name, " "+run.OutsideTests))
			}
		}
	}
	slices.Sort(c.Failing)
	return c, err
}

// inEach builds the tests of some [Workload.Dependents], and hands out their binaries.
// Those have the user's flags, but for the ones that choose or repeat the work.
func (w *Workload) inEach(ctx context.Context, files map[string][]byte, packages []string, use func(context.Context, int, run.Program) error) error {
	if len(packages) == 0 {
		return nil
	}
	b, err := w.version(files, true)
	if err == nil {
		err = b.buildTests(ctx, packages)
	}
	if err != nil {
		return err
	}
	args := w.flags.Without("run", "bench", "benchtime", "benchmem", "count", "failfast", "list").Without(writesFile...).Binary
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range packages {
		group.Go(func() error {
			return use(ctx, i, run.Program{Binary: b.binaries[path], Args: slices.Clip(args), Dir: w.folders[path], Copy: w.copy, Limits: run.Limits{Time: w.Timeout}})
		})
	}
	return group.Wait()
}
