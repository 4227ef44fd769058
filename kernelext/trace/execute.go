package trace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	gorun "github.com/slicelab/slicelab/internal/gocode/run"
)

// run is how one execution went.
type run struct {
	Output
	stopped gorun.Limit
	took    time.Duration
}

// runner runs the versions of a program, one at a time. Each finds the same
// name, folder and input, so that none can tell which it is.
type runner struct {
	scratch string
	shared  gorun.Program // what all runs have in common
	timeout time.Duration
	runs    int
}

// runtimeMemory is what the runtime maps beyond the program's own data.
const runtimeMemory = 256 << 20

// newRunner runs programs in a copy of the folder that their file is in, or else in an empty one.
func (w *workspace) newRunner(o Options) (*runner, error) {
	p := gorun.Program{
		Binary: filepath.Join(w.dir, "program"), Dir: o.workDir, Input: gorun.NewInput(o.Stdin, MaxInput), OneStream: o.Verbatim,
		Limits: gorun.Limits{Output: 2 * MaxOutput, Memory: MaxMemory}, // a panic's report may follow the output
	}
	if !w.hasFlag("race", "msan", "asan") {
		p.Limits.Mapped = MaxMemory + runtimeMemory
	}
	if p.Dir == "" {
		return &runner{scratch: w.dir, shared: p, timeout: o.Timeout}, nil
	}
	root := p.Dir
	if w.inModule {
		root = w.Root
	}
	var err error
	p.Copy, err = gorun.NewCopy(root, []string{p.Dir}, gorun.ForProgram)
	return &runner{scratch: w.dir, shared: p, timeout: o.Timeout}, err
}

// job is one run that is wanted.
type job struct {
	binary  string
	timeout time.Duration // if less than the runner's
	debug   string        // for GODEBUG
	env     []string
	files   []*os.File // its descriptors from 3 on; execute closes them
}

// execute runs a program within the limits.
func (x *runner) execute(ctx context.Context, j job) (run, error) {
	p, temp := x.shared, filepath.Join(x.scratch, "run")
	p.Dir, p.Files, p.Limits.Time = cmp.Or(p.Dir, temp), j.files, min(x.timeout, cmp.Or(j.timeout, x.timeout))
	if p.Env = append([]string{"TMPDIR=" + temp}, j.env...); j.debug != "" {
		p.Env = append(p.Env, "GODEBUG="+os.Getenv("GODEBUG")+","+j.debug)
	}
	unready := x.startAfresh(temp, j.binary)
	if unready != nil {
		p.Binary = "" // it does not start, and its files are closed
	}
	ran, err := p.Run(ctx)
	if err = cmp.Or(unready, err); err != nil {
		return run{}, err
	}
	r := read(ran)
	if p.OneStream {
		r.Stdout, r.Stderr = r.Stderr, ""
	}
	return r, nil
}

func (x *runner) startAfresh(temp, binary string) (err error) {
	if x.runs++; x.runs > 1 {
		_ = os.Rename(temp, temp+strconv.Itoa(x.runs)) // the program may have removed it
		_ = os.Remove(x.shared.Binary)
		err = x.shared.Copy.Reset()
	}
	return cmp.Or(err, os.Mkdir(temp, 0o700), os.Link(binary, x.shared.Binary))
}

var (
	crashReport = regexp.MustCompile(`(?s)(?:runtime: [^\n]*\n)*((?:panic: |fatal error: ).*?)(?:\n\[signal [^\n]*)?\n\n(?:goroutine \d+ |runtime stack:)`)
	crashLine   = regexp.MustCompile(`\t[^\n]*` + sourceName + `:(\d+)`)
	outOfMemory = regexp.MustCompile(`^fatal error: .*(out of memory|cannot allocate memory)`)
)

// read takes a crash's report out of what a program printed.
func read(ran gorun.Result) run {
	r := run{Output{Stdout: ran.Stdout, Stderr: ran.Stderr, Exit: ran.Exit}, ran.Stopped, ran.Took}
	if at := crashReport.FindStringSubmatchIndex(r.Stderr); at != nil && r.Exit == 2 {
		if m := crashLine.FindStringSubmatch(r.Stderr[at[1]:]); m != nil {
			r.PanicLine, _ = strconv.Atoi(m[1])
		}
		r.Stderr, r.Panic = r.Stderr[:at[0]], r.Stderr[at[2]:at[3]]
	}
	if outOfMemory.MatchString(r.Panic) {
		r.Panic, r.stopped = "", gorun.OverMemory
	}
	if max(len(r.Stdout), len(r.Stderr)) > MaxOutput {
		r.stopped = cmp.Or(r.stopped, gorun.OverOutput)
		r.Stdout, r.Stderr = r.Stdout[:min(len(r.Stdout), MaxOutput)], r.Stderr[:min(len(r.Stderr), MaxOutput)]
	}
	if r.stopped != "" {
		r.Exit = -1
	}
	return r
}
