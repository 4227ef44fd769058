package trace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/proc"
)

// limit is the cause of a run that was ended for passing one.
type limit string

func (l limit) Error() string { return string(l) }

var (
	errOutput = limit(fmt.Sprintf("it printed more than the limit of %d KiB", MaxOutput>>10))
	errMemory = limit(fmt.Sprintf("it needed more than the limit of %d MiB of memory", MaxMemory>>20))
)

// run is how one execution went.
type run struct {
	Output
	panicLine int
	stopped   limit
}

// execute runs the program that was built in a folder, within the limits. The
// program gets files as its descriptors from 3 on; execute closes them.
func (w *workspace) execute(ctx context.Context, name string, timeout time.Duration, env []string, files ...*os.File) (r run, err error) {
	defer func() {
		for _, f := range files {
			f.Close()
		}
	}()
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	dir := w.path(name)
	// Files and not pipes, so that the probe can tell how much has been printed.
	var streams [2]*os.File
	for i := range streams {
		if streams[i], err = os.CreateTemp(dir, "output"); err != nil {
			return run{}, err
		}
		files = append(files, streams[i])
	}
	// The limit on CPU time ends a program whose tracer was killed.
	script := fmt.Sprintf(`{ ulimit -d %d; ulimit -t %d; } 2>/dev/null; exec ./program`, (MaxMemory+runtimeMemory)>>10, int(timeout.Seconds()+5)*runtime.NumCPU())
	cmd := proc.Command(running, "/bin/sh", "-c", script)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = dir, streams[0], streams[1], files[:len(files)-len(streams)]
	cmd.Env = append(append(os.Environ(), "TMPDIR="+dir, "GONB_PIPE="), env...)
	if err := cmd.Start(); err != nil {
		return run{}, err
	}
	go watch(running, cmd.Process.Pid, streams, timeout, stop)
	err = cmd.Wait()
	_ = proc.KillGroup(cmd) // whatever it started; most often there is nothing
	if ctx.Err() != nil {
		return run{}, context.Cause(ctx)
	}
	if exit := (*exec.ExitError)(nil); err != nil && !errors.As(err, &exit) && running.Err() == nil {
		return run{}, err
	}
	r.Exit = cmd.ProcessState.ExitCode()
	errors.As(context.Cause(running), &r.stopped)
	return r, r.read(streams)
}

// runtimeMemory is what the runtime maps beyond the program's own data.
const runtimeMemory = 256 << 20

func watch(ctx context.Context, pid int, streams [2]*os.File, timeout time.Duration, stop func(error)) {
	deadline, tick := time.After(timeout), time.Tick(20*time.Millisecond)
	for round := 1; ; round++ {
		select {
		case <-ctx.Done():
			return
		case <-deadline:
			stop(limit(fmt.Sprintf("it ran for longer than the limit of %v", timeout)))
		case <-tick:
		}
		for _, stream := range streams {
			if info, err := stream.Stat(); err == nil && info.Size() > 2*MaxOutput { // a panic's report may follow
				stop(errOutput)
			}
		}
		if runtime.GOOS != "linux" && round%10 == 0 && residentBytes(pid) > MaxMemory { // only Linux enforces ulimit -d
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
			r.panicLine, _ = strconv.Atoi(m[1])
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

var incidental = regexp.MustCompile(`0x[0-9a-f]{5,}|\b\d{12,15}\b|\d\d:\d\d:\d\d`)

// sameAs compares two runs, leaving addresses and times of day aside.
func (r run) sameAs(other run) bool {
	mask := func(r run) string {
		return incidental.ReplaceAllString(fmt.Sprintf("%q %q %q %d", r.Stdout, r.Stderr, r.Panic, r.Exit), "_")
	}
	return mask(r) == mask(other)
}
