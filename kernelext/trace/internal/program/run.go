package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/gocode/run"
)

// The limits on a run, in bytes.
const (
	MaxInput  = 64 << 20
	MaxOutput = 128 << 10 // on each of standard output and standard error
	MaxMemory = 1 << 30
)

// Runner runs the versions of a program, one at a time. Each finds the same
// name, folder and input, so that none can tell which it is.
type Runner struct {
	Timeout time.Duration
	Runs    int

	program *Program
	shared  run.Program // what all runs have in common
}

// runtimeMemory is what the runtime maps beyond the program's own data.
const runtimeMemory = 256 << 20

// NewRunner runs programs in a copy of the folder that their code is in, or else in an empty one.
func (p *Program) NewRunner(stdin io.Reader, timeout time.Duration, oneStream bool) (x *Runner, err error) {
	x = &Runner{program: p, Timeout: timeout, shared: run.Program{
		Binary: filepath.Join(p.Scratch, "program"), Dir: p.config.WorkDir,
		Input: run.NewInput(stdin, MaxInput), OneStream: oneStream,
		Limits: run.Limits{Output: 2 * MaxOutput, Memory: MaxMemory}, // a panic's report may follow the output
	}}
	if !p.HasFlag("race", "msan", "asan") {
		x.shared.Limits.Mapped = MaxMemory + runtimeMemory
	}
	root, budget := x.shared.Dir, run.ForProgram
	if p.InModule {
		root = p.Module.Root
	}
	if p.IsTest() {
		flags := p.Module.WithGOFLAGS(*p.config.Test)
		x.shared.Args, budget = slices.Concat(flags.Binary, flags.Custom), run.ForTests
	}
	if x.shared.Dir != "" {
		x.shared.Copy, err = run.NewCopy(root, []string{x.shared.Dir}, budget)
	}
	return x, err
}

// Reached returns the user's files that have changed, though the runs were in a copy.
func (x *Runner) Reached() []string { return x.shared.Copy.Reached(x.shared.Dir) }

// Close removes the copy.
func (x *Runner) Close() { x.shared.Copy.Close() }

// CheckTestsRan fails if the test flags chose no test, or were refused.
func (p *Program) CheckTestsRan(r Run) error {
	switch first, _, _ := strings.Cut(r.Stderr, "\n"); {
	case p.IsTest() && strings.Contains(r.Stderr, "testing: warning: no tests to run"):
		return fmt.Errorf("no test of %s matches -run %s", p.Module.Packages[0].PkgPath, p.config.Test.Value("run"))
	case p.IsTest() && r.Exit != 0 && (strings.HasPrefix(first, "flag provided but not defined") ||
		strings.HasPrefix(first, "testing: invalid")):
		return errors.New(first)
	}
	return nil
}

// Job is one run that is wanted.
type Job struct {
	Binary  string
	Timeout time.Duration // if less than the runner's
	Debug   string        // for GODEBUG
	Env     []string
	Files   []*os.File // its descriptors from 3 on; Run closes them
}

// Run runs a program within the limits.
func (x *Runner) Run(ctx context.Context, j Job) (Run, error) {
	p, temp := x.shared, filepath.Join(x.program.Scratch, "run")
	p.Dir, p.Files, p.Limits.Time = cmp.Or(p.Dir, temp), j.Files, min(x.Timeout, cmp.Or(j.Timeout, x.Timeout))
	if p.Env = append([]string{"TMPDIR=" + temp}, j.Env...); j.Debug != "" {
		p.Env = append(p.Env, "GODEBUG="+os.Getenv("GODEBUG")+","+j.Debug)
	}
	unready := x.startAfresh(temp, j.Binary)
	if unready != nil {
		p.Binary = "" // it does not start, and its files are closed
	}
	ran, err := p.Run(ctx)
	if err = cmp.Or(unready, err); err != nil {
		return Run{}, err
	}
	r := x.program.read(ran)
	if p.OneStream {
		r.Stdout, r.Stderr = r.Stderr, ""
	}
	return r, nil
}

func (x *Runner) startAfresh(temp, binary string) (err error) {
	if x.Runs++; x.Runs > 1 {
		_ = os.Rename(temp, temp+strconv.Itoa(x.Runs)) // the program may have removed it
		_ = os.Remove(x.shared.Binary)
		err = x.shared.Copy.Reset()
	}
	return cmp.Or(err, os.Mkdir(temp, 0o700), os.Link(binary, x.shared.Binary))
}
