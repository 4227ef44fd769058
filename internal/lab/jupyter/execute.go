package jupyter

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/gocode/removed"
)

//go:embed progress.py
var progressConfig []byte

// Run is how to execute a notebook.
type Run struct {
	Dir     string
	Env     []string
	Code    removed.Code   // what a trace must hold back, if the outputs will be published
	Timeout time.Duration  // for each cell; zero is no limit
	OnCell  func(cell int) // is called as each cell starts; it may be nil
}

// CellError is a cell that did not come to its end.
type CellError struct {
	Cell int // its index in the notebook
	Err  error
}

func (e *CellError) Error() string { return fmt.Sprintf("cell %d %v", e.Cell+1, e.Err) }
func (e *CellError) Unwrap() error { return e.Err }

// Execute runs a notebook on the slicelab kernel and returns it with its new
// outputs. It stops at the first cell that fails. Cells have no input to read.
func (j Jupyter) Execute(ctx context.Context, notebook []byte, run Run) ([]byte, error) {
	scratch, err := socketFolder()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	config, code := filepath.Join(scratch, "progress.py"), filepath.Join(scratch, "code.json")
	codeJSON, err := json.Marshal(run.Code)
	if err := errors.Join(err, os.WriteFile(config, progressConfig, 0o644), os.WriteFile(code, codeJSON, 0o600)); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cmd := command(ctx, j.NBConvert, "--stdin", "--stdout", "--to=notebook", "--execute", "--log-level=ERROR", "--config="+config,
		overSockets, "--KernelManager.ip="+filepath.Join(scratch, "kernel"),
		"--ExecutePreprocessor.kernel_name=slicelab", "--ExecutePreprocessor.record_timing=False",
		"--ExecutePreprocessor.startup_timeout=300", "--ExecutePreprocessor.iopub_timeout=300", // a busy machine must lose no output
		`--ExecutePreprocessor.extra_arguments=["-raw_error"]`) // so that a compile error is text
	// nbconvert stops its kernel on this signal only.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	log, stderr := io.Pipe()
	cmd.Dir, cmd.Stdin, cmd.Stderr = run.Dir, bytes.NewReader(notebook), stderr
	cmd.Env = append(append(utf8Env(), j.findKernel(), "SLICELAB_NO_INPUT=1", removed.Variable+"="+code), run.Env...)
	var executed []byte
	go func() {
		defer stderr.Close()
		executed, err = cmd.Output()
	}()
	cell, said := run.follow(log, stop)
	if err != nil {
		return nil, executionError(ctx, err, cell, said)
	}
	return executed, nil
}

// follow reads nbconvert's log to its end, and stops a cell that takes too long.
// It returns the last cell that started, or -1, and what else the log said.
func (run Run) follow(log io.Reader, stop context.CancelCauseFunc) (cell int, said string) {
	limit := time.AfterFunc(time.Hour, func() { stop(timeoutError(run.Timeout)) })
	limit.Stop()
	defer limit.Stop()
	var rest strings.Builder
	cell = -1
	for lines := bufio.NewReader(log); ; {
		line, err := lines.ReadString('\n')
		if _, notCell := fmt.Sscanf(line, "slicelab-cell %d", &cell); notCell != nil {
			rest.WriteString(line)
		} else {
			run.started(cell, limit)
		}
		if err != nil {
			return cell, rest.String()
		}
	}
}

func (run Run) started(cell int, limit *time.Timer) {
	if run.Timeout > 0 {
		limit.Reset(run.Timeout)
	}
	if run.OnCell != nil {
		run.OnCell(cell)
	}
}

type timeoutError time.Duration

func (e timeoutError) Error() string {
	return fmt.Sprintf("was stopped after %v, the limit that --timeout sets", time.Duration(e))
}

func utf8Env() []string { return append(os.Environ(), "LC_ALL=C.UTF-8") }

func executionError(ctx context.Context, err error, cell int, log string) error {
	var late timeoutError
	switch exit := (*exec.ExitError)(nil); {
	case errors.As(context.Cause(ctx), &late):
		err = late
	case ctx.Err() != nil:
		err = errors.New("was interrupted")
	case errors.As(err, &exit):
		err = errors.New("failed: " + cause(log))
	default:
		return err
	}
	if cell < 0 {
		return fmt.Errorf("the run %w", err)
	}
	return &CellError{cell, err}
}

var (
	failedCell = regexp.MustCompile(`(?s)executing the following cell:\n-{18}\n.*?\n-{18}\n(.*)`)
	decoration = regexp.MustCompile("\x1b\\[[0-9;]*m|(?m)^-{5}.*$|^ERROR:")
	exitStatus = regexp.MustCompile(`(?: ?(exit status \d+))+$`)
	ownLine    = regexp.MustCompile(`(?m)^slicelab: (.*)`)
)

// cause picks the reason for a failure out of nbconvert's Python traceback.
func cause(log string) string {
	if match := failedCell.FindStringSubmatch(log); match != nil {
		text := strings.Join(strings.Fields(decoration.ReplaceAllString(match[1], "")), " ")
		// gonb repeats the exit status, which is worth telling only if there is no other cause.
		text = cmp.Or(exitStatus.ReplaceAllString(text, ""), exitStatus.ReplaceAllString(text, "$1"))
		return strings.ToValidUTF8(text[:min(len(text), 400)], "")
	}
	if match := ownLine.FindStringSubmatch(log); match != nil { // the kernel could not start
		return match[1]
	}
	lines := strings.Split(strings.TrimSpace(log), "\n")
	return "nbconvert: " + lines[len(lines)-1]
}
