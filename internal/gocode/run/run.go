// Package run runs a user's program or tests as the go command would, within
// limits, and reads their results. Code that slicelab has altered runs in a [Copy].
package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/slicelab/slicelab/internal/gocode/proc"
)

// Program is one run of a binary.
type Program struct {
	Binary string
	Args   []string
	Dir    string     // the working folder, in the user's tree
	Copy   *Copy      // if set, its version of Dir is the working folder
	Env    []string   // added to the environment
	Input  *Input     // nil for none
	Files  []*os.File // its descriptors from 3 on; they are closed when it ends
	Limits Limits
	// OneStream sends its standard output to its standard error, so that the two keep their order.
	OneStream bool
}

// Result is how a run went.
type Result struct {
	Stdout, Stderr string
	Exit           int   // -1 after a signal or a limit
	Stopped        Limit // "" if it ended by itself
	Took           time.Duration
	Memory         int64 // the most that was seen resident, in bytes

	temp string // its TMPDIR, whose name differs from run to run
}

// Run runs the program and ends whatever it started. How it ended is part of
// the result: an error means that it could not start, or that ctx ended.
func (p Program) Run(ctx context.Context) (r Result, err error) {
	defer p.closeFiles()
	// Files and not pipes: a program can then tell how much it has printed, and a child cannot hold them open.
	var streams [2]*os.File
	for i := range streams {
		if streams[i], err = os.CreateTemp("", "slicelab-output-"); err != nil {
			return r, err
		}
		defer os.Remove(streams[i].Name())
		defer streams[i].Close()
	}
	most := cmp.Or(p.Limits.Output, 1<<40)
	stdout := streams[0]
	if p.OneStream {
		stdout = streams[1]
	}
	r, err = p.watch(ctx, stdout, streams[1], func() Limit {
		for _, stream := range streams {
			if info, err := stream.Stat(); err == nil && info.Size() > most {
				return OverOutput
			}
		}
		return ""
	})
	for i, text := range []*string{&r.Stdout, &r.Stderr} {
		printed, failed := io.ReadAll(io.NewSectionReader(streams[i], 0, most))
		*text, err = string(printed), cmp.Or(err, failed)
	}
	return r, err
}

func (p Program) closeFiles() {
	for _, f := range p.Files {
		f.Close()
	}
}

// watch runs the program until it ends or passes a limit: on time, memory or input, or one that passed reports.
func (p Program) watch(ctx context.Context, stdout, stderr io.Writer, passed func() Limit) (r Result, err error) {
	temp, err := shortTempDir()
	if err != nil {
		return r, err
	}
	defer removeAll(temp)
	r.temp = temp
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cmd := p.command(running, temp)
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = stdout, stderr, p.Files
	if p.Input != nil {
		stdin, err := cmd.StdinPipe()
		if err != nil {
			return r, err
		}
		go p.Input.feed(stdin, stop)
	}
	if err := cmd.Start(); err != nil {
		return r, cmp.Or(context.Cause(ctx), fmt.Errorf("the code in %s cannot run on this machine: %w",
			filepath.Base(p.Dir), cmp.Or(errors.Unwrap(err), err)))
	}
	start, ended := time.Now(), make(chan error)
	go func() { ended <- cmd.Wait() }()
	for tick := time.Tick(pollEvery); ; {
		select {
		case <-ended:
			_ = proc.KillGroup(cmd) // most often it has left nothing running
			if r.Exit, r.Took = cmd.ProcessState.ExitCode(), time.Since(start); errors.As(context.Cause(running),
				&r.Stopped) {
				r.Exit = -1
			}
			return r, context.Cause(ctx)
		case <-tick:
			r.Memory = max(r.Memory, resident(cmd.Process.Pid))
			if limit := cmp.Or(p.Limits.passed(time.Since(start), r.Memory), passed()); limit != "" {
				stop(limit)
			}
		}
	}
}

func (p Program) command(ctx context.Context, temp string) *exec.Cmd {
	words := append([]string{p.Binary}, p.Args...)
	if l := p.Limits; l.Mapped > 0 {
		// The limit on CPU time ends a program whose watcher was killed.
		limits := fmt.Sprint("ulimit -d ", l.Mapped>>10, "; ulimit -t ", int(l.Time.Seconds()+5)*runtime.NumCPU())
		words = append([]string{"/bin/sh", "-c", "{ " + limits + `; } 2>/dev/null; exec "$0" "$@"`}, words...)
	}
	cmd := proc.Command(ctx, words[0], words[1:]...)
	cmd.Dir = p.Copy.Path(p.Dir)
	// gonb's pipe can take only one writer, which is the cell.
	cmd.Env = slices.Concat(os.Environ(),
		[]string{"PWD=" + cmd.Dir, "TMPDIR=" + temp, "GOTMPDIR=" + temp, "GONB_PIPE="}, p.Env)
	return cmd
}

// shortTempDir makes a folder for a run's temporary files, which a killed run
// would leave behind. Its name is short, since a socket's path has about 100 bytes.
func shortTempDir() (string, error) {
	for n := 0; ; n++ {
		dir := filepath.Join(os.TempDir(), "sl"+strconv.Itoa(n))
		if err := os.Mkdir(dir, 0o700); !errors.Is(err, os.ErrExist) {
			return dir, err
		}
	}
}

// removeAll also removes what a program has made read-only.
func removeAll(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry os.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir) // there is nothing to do if it fails
}
