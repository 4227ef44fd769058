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
	w.RemoveCopy() // the next copy takes in their folders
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

// Failing runs all tests of some packages on a version of the module, whatever
// -run chose for the profile. It returns those that fail, as "package TestName",
// or just the package if it fails outside any test.
func (w *Workload) Failing(ctx context.Context, files map[string][]byte, packages []string) ([]string, error) {
	if len(packages) == 0 {
		return nil, nil
	}
	o, err := w.overlay(files, true)
	if err != nil {
		return nil, err
	}
	defer o.Close()
	binaries, err := o.BuildTests(ctx, packages...)
	if err != nil {
		return nil, err
	}
	args := w.flags.Without("run", "bench", "benchtime", "benchmem", "count", "failfast", "list").Without(writesFile...).Binary
	failing := make([][]string, len(packages))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range packages {
		group.Go(func() error {
			t, err := run.Program{Binary: binaries[path], Args: args, Dir: w.folders[path], Copy: w.copy, Limits: w.limits()}.Test(ctx)
			for j := 0; err == nil && j < len(t.Names); j++ {
				if name := t.Names[j]; t.Endings[name].Bad() {
					failing[i] = append(failing[i], strings.TrimSuffix(path+" "+name, " "+run.OutsideTests))
				}
			}
			return err
		})
	}
	err = group.Wait()
	return slices.Sorted(slices.Values(slices.Concat(failing...))), err
}
