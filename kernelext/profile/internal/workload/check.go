package workload

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/load"
)

// ErrBuild is the error for a version of the module that does not build.
var ErrBuild = errors.New("the patched module does not build")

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
	out, err := o.Command(ctx, "list", append([]string{"-e", "-test", "-f={{.ImportPath}}{{range .Deps}},{{.}}{{end}}"}, patterns...)...).Output()
	var dependents []string
	for line := range strings.Lines(string(out)) {
		deps := strings.Split(strings.TrimSpace(line), ",")
		path, isTest := strings.CutSuffix(deps[0], ".test")
		if isTest && slices.ContainsFunc(deps, func(dep string) bool { dep, _, _ = strings.Cut(dep, " "); return touched[dep] }) {
			dependents = append(dependents, path)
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
	o, err := w.Module.Overlay(files)
	if err != nil {
		return nil, err
	}
	defer o.Close()
	kept := without(w.flags.Binary, "run", "bench", "benchtime", "benchmem", "count", "failfast", "list", "v", "cpuprofile", "trace")
	args := slices.Concat([]string{"-json", "-vet=off"}, kept, packages)
	out, err := o.Command(ctx, "test", args...).Output()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	failing := failures(out)
	if err != nil && len(failing) == 0 {
		return nil, ErrBuild
	}
	return failing, nil
}

func failures(events []byte) (failing []string) {
	named := map[string]bool{}
	for line := range bytes.Lines(events) {
		var e struct{ Action, Package, Test string }
		if json.Unmarshal(line, &e) != nil || e.Action != "fail" || e.Test == "" && named[e.Package] {
			continue
		}
		named[e.Package] = true
		failing = append(failing, strings.TrimSpace(e.Package+" "+e.Test))
	}
	slices.Sort(failing)
	return failing
}
