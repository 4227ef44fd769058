package workload

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/kernelext/profile/internal/count"
	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Run is one profiled run.
type Run struct {
	*heap.Profile
	Output string // what a program printed
	// Failure is set if a test or the program failed. The profile may be partial.
	Failure error

	notes string // what the hook wrote besides the profile
}

// Profile runs the module with some edits, and counts every allocation. With nil
// it runs in the user's tree, and with any other list in a copy. The step is for Progress.
func (w *Workload) Profile(ctx context.Context, step string, edits []edit.Edit) (Run, error) {
	// A program or tests count from their start, with their packages' initialisers,
	// and benchmarks not until the hook says.
	rate := "1"
	if w.Kind == report.Benchmarks {
		rate = "0"
	}
	return w.hooked(ctx, step, w.profiling(edits), edits != nil, rate)
}

// Count runs the module with some probes in a copy, with the profiler off, and has them read the counts.
// A test may fail only because counting allocates, so that is no error.
func (w *Workload) Count(ctx context.Context, probes *count.Probes) error {
	path, dir := w.Module.NewPackage(count.Package)
	edits := slices.Concat(probes.Edits, edit.ImportsFor(probes.Edits, count.Package, path))
	for _, f := range edit.Files(probes.Edits) {
		edits = append(edits, f.AllowGenerics()...)
	}
	files := w.profiling(edits)
	files[filepath.Join(dir, "counter.go")] = count.Source
	files[filepath.Join(dir, "..", "slicelabheap", "counts.go")] = fmt.Appendf(nil, countLister, path)
	run, err := w.hooked(ctx, "counting lengths", files, true, "0")
	probes.Read(run.notes)
	return err
}

func (w *Workload) hooked(ctx context.Context, step string, files map[string][]byte, inCopy bool,
	rate string) (Run, error) {
	w.Progress(step)
	b, err := w.build(ctx, files, inCopy)
	if err != nil {
		return Run{}, err
	}
	defer b.close()
	all, ran := Run{Profile: &heap.Profile{Rate: 1}}, false
	for i, p := range w.packages {
		w.Progress(step + ": " + p.PkgPath)
		saved := filepath.Join(b.Dir, fmt.Sprint("heap", i))
		env := []string{profileEnv + "=" + saved, "GODEBUG=" + os.Getenv("GODEBUG") + ",memprofilerate=" + rate}
		out, err := b.rehearsed(ctx, p, []string{"-test.memprofile=" + saved}, env)
		if ctx.Err() != nil {
			return Run{}, context.Cause(ctx)
		}
		notes, _ := os.ReadFile(saved + notesSuffix) // there are none if a library ends the tests
		part, unread := heap.Read(saved)
		if unread != nil {
			part, err = &heap.Profile{}, cmp.Or(err, fmt.Errorf("%s ended without writing a heap profile", p.PkgPath))
		}
		for _, frame := range part.Frames {
			frame.File = b.in.Original(frame.File)
		}
		part.Annotate(string(notes))
		part.Samples = slices.DeleteFunc(part.Samples, w.isNoWork)
		all.Add(part)
		all.Output, all.Failure, all.notes = out, cmp.Or(all.Failure, err), all.notes+string(notes)
		ran = ran || w.didWork(out)
	}
	if !ran {
		all.Failure = cmp.Or(all.Failure, w.nothingRan())
	}
	return all, nil
}

// isNoWork tells the hook's own allocations, and any that a benchmark's program sampled as it started.
func (w *Workload) isNoWork(s heap.Sample) bool {
	isInit := func(f *heap.Frame) bool { return f.Function == "runtime.doInit" }
	return strings.HasSuffix(s.Stack[0].Package, "slicelabheap") ||
		w.Kind == report.Benchmarks && slices.ContainsFunc(s.Stack, isInit)
}

// rehearsed runs a package after a rehearsal of its benchmarks for the [timerHook], unless it has had one.
func (b *built) rehearsed(ctx context.Context, p *packages.Package, testFlags, env []string) (string, error) {
	if b.Kind != report.Benchmarks {
		return b.run(ctx, p, testFlags, env...)
	}
	file := filepath.Join(b.Dir, "rehearsal")
	env = append(env, rehearsalEnv+"="+file)
	if _, known := b.rehearsals[p.PkgPath]; !known {
		_ = os.Remove(file)                                    // another package's
		_, _ = b.run(ctx, p, []string{"-test.run=^$"}, env...) // the real run will fail too, and say why
		b.rehearsals[p.PkgPath], _ = os.ReadFile(file)         // there is none without benchmarks
	}
	_ = os.WriteFile(file, b.rehearsals[p.PkgPath], 0o600) // its folder has just been made
	return b.run(ctx, p, testFlags, env...)
}

var benchmarked = regexp.MustCompile(`(?m)^(Benchmark|pkg: )`)

func (w *Workload) didWork(out string) bool {
	return benchmarked.MatchString(out) ||
		w.Kind != report.Benchmarks && !strings.Contains(out, "warning: no tests to run")
}

func (w *Workload) nothingRan() error {
	flag, what := "run", "test"
	if w.Kind == report.Benchmarks {
		flag, what = "bench", "benchmark"
	}
	if w.flags.Value(flag) == "" {
		return fmt.Errorf("%s has no tests: give go test the flag -bench=. to run its benchmarks", names(w.packages))
	}
	return fmt.Errorf("no %s in %s matches -%s=%s", what, names(w.packages), flag, w.flags.Value(flag))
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

// run returns what a test binary printed, or a program's standard output.
func (b *built) run(ctx context.Context, p *packages.Package, testFlags []string, env ...string) (string, error) {
	program := run.Program{Binary: b.binaries[p.PkgPath], Args: b.Args, Dir: b.folder(p), Copy: b.in, Env: env,
		Input: b.Input, Limits: run.Limits{Time: b.Timeout}}
	if flags := b.flags; b.Kind != report.Program {
		if b.in != nil {
			flags = flags.Without(writesFile...)
		}
		program.Args = slices.Concat(program.TestDefaults(ctx), flags.Binary, testFlags, flags.Custom)
	}
	r, err := program.Run(ctx)
	out := b.in.Original(r.Stdout)
	if b.Kind != report.Program {
		out += b.in.Original(r.Stderr)
	}
	switch failed := failedTest.FindStringSubmatch(out); {
	case r.Stopped == run.OverTime:
		err = fmt.Errorf("%s ran for longer than the time limit of %v: raise it, or give it less to do", p.PkgPath,
			b.Timeout)
	case r.Stopped == run.OverInput:
		err = fmt.Errorf("%s read more than the limit of %d MiB of piped input: give it a file", p.PkgPath,
			MaxInput>>20)
	case err != nil || r.Exit == 0:
	case failed != nil:
		err = fmt.Errorf("%s: %s fails: fix it, or leave it out with go test's flag -skip=%[2]s", p.PkgPath, failed[1])
	default:
		err = fmt.Errorf("%s failed with exit status %d%s", p.PkgPath, r.Exit, lastWords(cmp.Or(r.Stderr, r.Stdout)))
	}
	return out, err
}

// MaxInput is the most piped input, in bytes, that is kept for every run to read.
const MaxInput = 1 << 30

var (
	failedTest = regexp.MustCompile(`(?m)^\s*--- FAIL: (\S+)`)
	panicked   = regexp.MustCompile(`(?m)^(?:panic|fatal error|flag provided|invalid value|testing):? .*`)
)

func lastWords(out string) string {
	out = strings.TrimSpace(out)
	if words := cmp.Or(panicked.FindString(out), out[strings.LastIndexByte(out, '\n')+1:]); words != "" {
		return fmt.Sprintf(": %.200s", words)
	}
	return ""
}
