package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/proc"
	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Run is one profiled run.
type Run struct {
	*heap.Profile
	Output string // what a program printed
	// Failure is set if a test or the program failed. The profile may be partial.
	Failure error
}

// Profile runs a version of the module and counts every allocation.
func (w *Workload) Profile(ctx context.Context, files map[string][]byte) (Run, error) {
	b, err := w.build(ctx, w.profiling(files))
	if err != nil {
		return Run{}, err
	}
	defer b.Close()
	run, ran := Run{Profile: &heap.Profile{Rate: 1}}, false
	for i, p := range w.packages {
		saved, collector := filepath.Join(b.Dir, fmt.Sprint("heap", i)), filepath.Join(b.Dir, fmt.Sprint("collector", i))
		w.Step(p.PkgPath)
		out, err := b.run(ctx, p, []string{"-test.memprofilerate=1", "-test.memprofile=" + saved}, w.profilingEnv(saved, collector)...)
		if ctx.Err() != nil {
			return Run{}, context.Cause(ctx)
		}
		ran = ran || w.didWork(out)
		part, unread := heap.Read(saved)
		if unread != nil {
			err = cmp.Or(err, fmt.Errorf("%s ended without writing a heap profile", p.PkgPath))
		} else {
			list, _ := os.ReadFile(collector) // there is none if a library ends the tests
			part.Disown(string(list))
			run.Add(part)
		}
		run.Output, run.Failure = out, cmp.Or(run.Failure, err)
	}
	if !ran {
		run.Failure = cmp.Or(run.Failure, w.nothingRan())
	}
	return run, nil
}

var benchmarked = regexp.MustCompile(`(?m)^(Benchmark|pkg: )`)

func (w *Workload) didWork(out string) bool {
	if w.Kind == report.Benchmarks {
		return benchmarked.MatchString(out)
	}
	return w.Kind == report.Program || !strings.Contains(out, "testing: warning: no tests to run")
}

func (w *Workload) nothingRan() error {
	switch {
	case w.Kind == report.Benchmarks:
		return fmt.Errorf("no benchmark in %s matches -bench=%s", strings.TrimSuffix(names(w.packages), ","), w.flags.Value("bench"))
	case w.flags.Value("run") != "":
		return fmt.Errorf("no test in %s matches -run=%s", strings.TrimSuffix(names(w.packages), ","), w.flags.Value("run"))
	}
	return fmt.Errorf("%s has no tests: add -- -bench=. to run its benchmarks", names(w.packages))
}

// built is a version of the module, ready to run.
type built struct {
	*load.Overlay
	*Workload
	binaries map[string]string
}

func (w *Workload) build(ctx context.Context, files map[string][]byte) (*built, error) {
	o, err := w.Module.Overlay(files)
	if err != nil {
		return nil, err
	}
	b := &built{Overlay: o, Workload: w, binaries: map[string]string{}}
	switch {
	case w.Kind != report.Program:
		b.binaries, err = o.BuildTests(ctx, w.Packages...)
	case w.Packages[0] == load.LooseFiles:
		b.binaries[w.Packages[0]], err = o.Build(ctx, looseFiles(w.packages[0], files)...)
	default:
		b.binaries[w.Packages[0]], err = o.Build(ctx, w.Packages[0])
	}
	if err != nil {
		o.Close()
		return nil, err
	}
	return b, nil
}

// looseFiles lists a program that was named by its files, with those that an overlay adds.
func looseFiles(p *packages.Package, files map[string][]byte) []string {
	added := slices.DeleteFunc(slices.Collect(maps.Keys(files)), func(path string) bool { return filepath.Dir(path) != filepath.Dir(p.GoFiles[0]) })
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.GoFiles, added))))
}

// run returns what a test binary printed, or a program's standard output.
func (b *built) run(ctx context.Context, p *packages.Package, testFlags []string, env ...string) (string, error) {
	cmd := proc.Command(ctx, b.binaries[p.PkgPath], slices.Concat(b.flags.Binary, testFlags, b.flags.Custom)...)
	cmd.Dir, cmd.Env = p.Dir, slices.Concat(os.Environ(), b.Module.Env, env)
	if b.Kind != report.Program {
		out, err := cmd.CombinedOutput()
		if err != nil {
			err = errors.New(p.PkgPath + ": " + firstFailure(string(out), err))
		}
		return string(out), err
	}
	cmd.Dir, cmd.Args = b.Module.Dir, append(cmd.Args[:1], b.Args...)
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s failed with %w%s", p.PkgPath, err, lastWords(complaints.String()))
	}
	return string(out), err
}

var (
	failedTest = regexp.MustCompile(`(?m)^\s*--- FAIL: (\S+)`)
	panicked   = regexp.MustCompile(`(?m)^(?:panic|fatal error|flag provided but not defined|invalid value|testing):? .*`)
)

func firstFailure(out string, err error) string {
	if m := failedTest.FindStringSubmatch(out); m != nil {
		return m[1] + " fails: mend it, or leave it out with -- -skip=" + m[1]
	}
	return "the tests failed with " + err.Error() + lastWords(out)
}

func lastWords(out string) string {
	out = strings.TrimSpace(out)
	if words := cmp.Or(panicked.FindString(out), out[strings.LastIndexByte(out, '\n')+1:]); words != "" {
		return fmt.Sprintf(": %.200s", words)
	}
	return ""
}
