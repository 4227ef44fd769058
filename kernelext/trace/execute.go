package trace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/gocode/proc"
)

// limit is the cause of a run that was ended for passing one.
type limit string

func (l limit) Error() string { return string(l) }

const (
	errTime   limit = "time"
	errOutput limit = "output"
	errMemory limit = "memory"
)

// run is how one execution went.
type run struct {
	Output
	stopped limit
	took    time.Duration
}

// runner runs the versions of a program, one at a time.
type runner struct {
	dir       string
	timeout   time.Duration
	input     *input
	unbounded bool // a sanitizer maps far more memory than it uses
	runs      int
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
func (x *runner) execute(ctx context.Context, j job) (r run, err error) {
	inherited := j.files
	defer func() {
		for _, f := range j.files {
			f.Close()
		}
	}()
	// Files and not pipes, so that the probe can tell how much has been printed.
	var streams [2]*os.File
	for i := range streams {
		if streams[i], err = os.CreateTemp(x.dir, "output"); err != nil {
			return run{}, err
		}
		j.files = append(j.files, streams[i])
	}
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cmd, err := x.command(running, j)
	if err != nil {
		return run{}, err
	}
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = streams[0], streams[1], inherited
	stdin, err := cmd.StdinPipe()
	if err := cmp.Or(err, cmd.Start()); err != nil {
		return run{}, err
	}
	start := time.Now()
	defer x.input.feed(stdin, stop)()
	go x.watch(running, cmd.Process.Pid, streams, min(x.timeout, cmp.Or(j.timeout, x.timeout)), stop)
	err = cmd.Wait()
	_ = proc.KillGroup(cmd) // whatever it started; most often there is nothing
	if ctx.Err() != nil {
		return run{}, context.Cause(ctx)
	}
	if exit := (*exec.ExitError)(nil); err != nil && !errors.As(err, &exit) && running.Err() == nil {
		return run{}, err
	}
	r.Exit, r.took = cmd.ProcessState.ExitCode(), time.Since(start)
	errors.As(context.Cause(running), &r.stopped)
	return r, r.read(streams)
}

// command starts each run in a new folder of the same name, so that none can tell which it is.
func (x *runner) command(ctx context.Context, j job) (*exec.Cmd, error) {
	dir := filepath.Join(x.dir, "run")
	if x.runs++; x.runs > 1 {
		_ = os.Rename(dir, fmt.Sprint(dir, x.runs)) // the program may have removed it
	}
	// The limit on CPU time ends a program whose tracer was killed.
	limits := fmt.Sprint("ulimit -t ", int(x.timeout.Seconds()+5)*runtime.NumCPU())
	if !x.unbounded {
		limits += fmt.Sprint("; ulimit -d ", (MaxMemory+runtimeMemory)>>10)
	}
	cmd := proc.Command(ctx, "/bin/sh", "-c", "{ "+limits+"; } 2>/dev/null; exec ./program")
	cmd.Dir, cmd.Env = dir, slices.Concat(os.Environ(), []string{"TMPDIR=" + dir, "GONB_PIPE="}, j.env)
	if j.debug != "" {
		cmd.Env = append(cmd.Env, "GODEBUG="+os.Getenv("GODEBUG")+","+j.debug)
	}
	return cmd, cmp.Or(os.Mkdir(dir, 0o700), os.Link(j.binary, filepath.Join(dir, "program")))
}

// runtimeMemory is what the runtime maps beyond the program's own data.
const runtimeMemory = 256 << 20

func (x *runner) watch(ctx context.Context, pid int, streams [2]*os.File, timeout time.Duration, stop func(error)) {
	deadline, tick := time.After(timeout), time.Tick(20*time.Millisecond)
	for round := 1; ; round++ {
		select {
		case <-ctx.Done():
			return
		case <-deadline:
			stop(errTime)
		case <-tick:
		}
		for _, stream := range streams {
			if info, err := stream.Stat(); err == nil && info.Size() > 2*MaxOutput { // a panic's report may follow
				stop(errOutput)
			}
		}
		if (x.unbounded || runtime.GOOS != "linux") && round%10 == 0 && residentBytes(pid) > MaxMemory { // only Linux enforces ulimit -d
			stop(errMemory)
		}
	}
}

func residentBytes(pid int) int {
	out, _ := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output() // none once it has ended
	kib, _ := strconv.Atoi(strings.TrimSpace(string(out)))
	return kib << 10
}

var (
	crashReport = regexp.MustCompile(`(?s)(?:runtime: [^\n]*\n)*((?:panic: |fatal error: ).*?)(?:\n\[signal [^\n]*)?\n\n(?:goroutine \d+ |runtime stack:)`)
	crashLine   = regexp.MustCompile(`\t[^\n]*` + sourceName + `:(\d+)`)
	outOfMemory = regexp.MustCompile(`^fatal error: .*(out of memory|cannot allocate memory)`)
)

func (r *run) read(streams [2]*os.File) error {
	var texts [2]string
	for i, stream := range streams {
		text, err := io.ReadAll(io.NewSectionReader(stream, 0, 2*MaxOutput))
		if err != nil {
			return err
		}
		texts[i] = string(text)
	}
	r.Stdout, r.Stderr = texts[0], texts[1]
	if at := crashReport.FindStringSubmatchIndex(r.Stderr); at != nil && r.Exit == 2 {
		if m := crashLine.FindStringSubmatch(r.Stderr[at[1]:]); m != nil {
			r.PanicLine, _ = strconv.Atoi(m[1])
		}
		r.Stderr, r.Panic = r.Stderr[:at[0]], r.Stderr[at[2]:at[3]]
	}
	if outOfMemory.MatchString(r.Panic) {
		r.Panic, r.stopped = "", errMemory
	}
	if max(len(r.Stdout), len(r.Stderr)) > MaxOutput {
		r.stopped = cmp.Or(r.stopped, errOutput)
		r.Stdout, r.Stderr = r.Stdout[:min(len(r.Stdout), MaxOutput)], r.Stderr[:min(len(r.Stderr), MaxOutput)]
	}
	if r.stopped != "" {
		r.Exit = -1
	}
	return nil
}
