package blame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/proc"
)

const forever = time.Duration(math.MaxInt64)

// launch describes one run of a test binary.
type launch struct {
	binary       string
	setting      cure.Setting
	only, except []string // tests, not subtests
	limits
}

// limits stop a run that a switch has sent into an endless loop.
type limits struct {
	silence time.Duration // without a test starting or ending
	memory  int64         // resident bytes; 0 for any
}

// outcome is what a run showed.
type outcome struct {
	*transcript
	memory         int64 // the most that was seen
	curable, grown []*cure.Site
}

func (s *suite) run(ctx context.Context, l launch) (*outcome, error) {
	dir, err := os.MkdirTemp(s.scratch(), "")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	l.setting.Log = dir + ".log"
	defer os.Remove(l.setting.Log)

	o := &outcome{transcript: newTranscript()}
	cmd := proc.Command(ctx, l.binary, s.arguments(l.only, l.except)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, o.transcript, o.transcript
	cmd.Env = slices.Concat(os.Environ(), l.setting.Env(len(s.sites)), []string{
		"PWD=" + s.dir, "TMPDIR=" + dir, "GOTMPDIR=" + dir, "GORACE=atexit_sleep_ms=0 " + os.Getenv("GORACE"),
	})
	s.mu.Lock()
	s.Runs++
	s.mu.Unlock()
	process, err := o.watch(cmd, l.limits)
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return nil, err
	}
	o.finish(process)
	o.curable, o.grown, err = cure.Reached(l.setting.Log, s.sites)
	return o, cmp.Or(err, o.refusal())
}

// watch runs a command within limits.
func (o *outcome) watch(cmd *exec.Cmd, l limits) (ending, error) {
	if err := cmd.Start(); err != nil {
		return "", fmt.Errorf("the tests in %s cannot run on this machine: %w", filepath.Base(cmd.Dir), errors.Unwrap(err))
	}
	defer func() { _ = proc.KillGroup(cmd) }() // whatever the tests left running
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	tick := time.NewTicker(50 * time.Millisecond)
	defer tick.Stop()
	for {
		select {
		case <-done:
			if cmd.ProcessState.Success() {
				return passed, nil
			}
			return failed, nil
		case <-tick.C:
			o.memory = max(o.memory, resident(cmd.Process.Pid))
			if time.Since(time.Unix(0, o.lastSign.Load())) > l.silence || l.memory > 0 && o.memory > l.memory {
				_ = proc.KillGroup(cmd)
				<-done
				return hung, nil
			}
		}
	}
}

// resident returns the memory that a process holds, or 0 where /proc does not tell.
func resident(pid int) int64 {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	var size, pages int64
	_, _ = fmt.Sscan(string(text), &size, &pages)
	return pages * int64(os.Getpagesize())
}

// refusal is the error of a binary that did not accept its flags.
func (o *outcome) refusal() error {
	for line := range strings.Lines(string(o.outputs[outsideTests])) {
		for _, start := range []string{"flag provided but not defined", "invalid value ", "invalid boolean ", "testing: invalid ", "testing: -shuffle"} {
			if len(o.names) == 1 && o.endings[outsideTests].bad() && strings.HasPrefix(line, start) {
				return errors.New("go test: " + strings.ReplaceAll(strings.TrimSpace(line), "-test.", "-"))
			}
		}
	}
	return nil
}

// allow widens the limits, so that a run like this one stays well within them,
// apart from a test that hung.
func (l limits) allow(o *outcome) limits {
	return limits{max(l.silence, 10*o.longestWait+grace), max(l.memory, 4*o.memory+1<<30)}
}

// grace is what any run may take on top, and all that a test that hung is given to pass with a cure.
const grace = 5 * time.Second
