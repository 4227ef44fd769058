package workload

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Run is one profiled run.
type Run struct {
	*heap.Profile
	Output     string   // what a program printed
	Benchmarks []string // those that ran, as [BytesPerOp] names them
	// Failure is set if a test or the program failed. The profile may be partial.
	Failure error
}

// Profile runs a version of the module and counts every allocation. With nil it is
// the module as written, which runs in the user's tree. Any other runs in a copy.
func (w *Workload) Profile(ctx context.Context, files map[string][]byte) (Run, error) {
	b, err := w.build(ctx, w.profiling(files), files != nil)
	if err != nil {
		return Run{}, err
	}
	defer b.Close()
	all, ran := Run{Profile: &heap.Profile{Rate: 1}}, false
	for i, p := range w.packages {
		saved, collector := filepath.Join(b.Dir, fmt.Sprint("heap", i)), filepath.Join(b.Dir, fmt.Sprint("collector", i))
		w.Step(p.PkgPath)
		out, err := b.run(ctx, p, []string{"-test.memprofilerate=1", "-test.memprofile=" + saved}, w.profilingEnv(saved, collector)...)
		if ctx.Err() != nil {
			return Run{}, context.Cause(ctx)
		}
		ran = ran || w.didWork(out)
		all.Benchmarks = slices.AppendSeq(all.Benchmarks, maps.Keys(readBenchmarks(out)))
		part, unread := heap.Read(saved)
		if unread != nil {
			err = cmp.Or(err, fmt.Errorf("%s ended without writing a heap profile", p.PkgPath))
		} else {
			list, _ := os.ReadFile(collector) // there is none if a library ends the tests
			for _, frame := range part.Frames {
				frame.File = b.in.Original(frame.File)
			}
			part.Disown(string(list))
			all.Add(part)
		}
		all.Output, all.Failure = out, cmp.Or(all.Failure, err)
	}
	if !ran {
		all.Failure = cmp.Or(all.Failure, w.nothingRan())
	}
	return all, nil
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
	in       *run.Copy // nil for the user's tree
}

func (w *Workload) build(ctx context.Context, files map[string][]byte, inCopy bool) (*built, error) {
	o, err := w.overlay(files, inCopy)
	if err != nil {
		return nil, err
	}
	b := &built{Overlay: o, Workload: w, binaries: map[string]string{}}
	if inCopy {
		b.in = w.copy
	}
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

// writesFile are the flags that have a test binary write a file of the user's choice.
var writesFile = []string{"cpuprofile", "trace", "blockprofile", "mutexprofile"}

// folder returns the one that the go command would run a package in.
func (w *Workload) folder(p *packages.Package) string {
	if w.Kind == report.Program {
		return w.Module.Dir
	}
	return p.Dir
}

func (w *Workload) limits() run.Limits { return run.Limits{Time: w.Timeout} }

// run returns what a test binary printed, or a program's standard output.
func (b *built) run(ctx context.Context, p *packages.Package, testFlags []string, env ...string) (string, error) {
	program := run.Program{Binary: b.binaries[p.PkgPath], Args: b.Args, Dir: b.folder(p), Copy: b.in, Env: env, Input: b.Input, Limits: b.limits()}
	if flags := b.flags; b.Kind != report.Program {
		if b.in != nil {
			flags = flags.Without(writesFile...)
		}
		program.Args = slices.Concat([]string{"-test.paniconexit0"}, flags.Binary, testFlags, flags.Custom)
	}
	r, err := program.Run(ctx)
	out := b.in.Original(r.Stdout)
	if b.Kind != report.Program {
		out += b.in.Original(r.Stderr)
	}
	switch ended := fmt.Sprint("exit status ", r.Exit); {
	case r.Stopped == run.OverTime:
		err = fmt.Errorf("%s ran for longer than the time limit of %v: raise it, or give it less to do", p.PkgPath, b.Timeout)
	case r.Stopped == run.OverInput:
		err = fmt.Errorf("%s read more than the limit of %d MiB of piped input: give it a file", p.PkgPath, MaxInput>>20)
	case err != nil || r.Exit == 0:
	case b.Kind == report.Program:
		err = fmt.Errorf("%s failed with %s%s", p.PkgPath, ended, lastWords(r.Stderr))
	default:
		err = fmt.Errorf("%s: %s", p.PkgPath, firstFailure(out, ended))
	}
	return out, err
}

// MaxInput is the most piped input, in bytes, that is kept for every run to read.
const MaxInput = 1 << 30

var (
	failedTest = regexp.MustCompile(`(?m)^\s*--- FAIL: (\S+)`)
	panicked   = regexp.MustCompile(`(?m)^(?:panic|fatal error|flag provided but not defined|invalid value|testing):? .*`)
)

func firstFailure(out, ended string) string {
	if m := failedTest.FindStringSubmatch(out); m != nil {
		return m[1] + " fails: mend it, or leave it out with -- -skip=" + m[1]
	}
	return "the tests failed with " + ended + lastWords(out)
}

func lastWords(out string) string {
	out = strings.TrimSpace(out)
	if words := cmp.Or(panicked.FindString(out), out[strings.LastIndexByte(out, '\n')+1:]); words != "" {
		return fmt.Sprintf(": %.200s", words)
	}
	return ""
}
