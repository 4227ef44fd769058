package jupyter

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/lab/notebook"
)

// Run is how to execute a notebook.
type Run struct {
	Dir     string
	Env     []string
	Timeout time.Duration  // for each cell; zero is no limit
	OnCell  func(cell int) // is called before each cell, which waits for it to return
}

// Execute runs a notebook on the slicelab kernel and returns it with its new
// outputs. It stops at the first cell that fails. Cells have no input to read.
func (j Jupyter) Execute(ctx context.Context, nb *notebook.Notebook, run Run) ([]byte, error) {
	scratch, scratchErr := makeScratch()
	defer os.RemoveAll(scratch)
	input, inputErr := nb.ForKernel()
	awaited, goAhead, err := os.Pipe()
	if err := cmp.Or(scratchErr, inputErr, err); err != nil {
		return nil, err
	}
	defer awaited.Close()
	defer goAhead.Close()
	limited, stop := context.WithCancel(ctx)
	defer stop()
	limit := time.AfterFunc(math.MaxInt64, stop)
	defer limit.Stop()

	cmd := j.nbconvert(limited, input, "--to=notebook", "--execute", "--config="+scratch+"/config/progress.py",
		overSockets, "--KernelManager.ip="+scratch+"/kernel",
		"--ExecutePreprocessor.kernel_name=slicelab", "--ExecutePreprocessor.record_timing=False",
		"--ExecutePreprocessor.startup_timeout=300", "--ExecutePreprocessor.iopub_timeout=300", // for a busy machine
		`--ExecutePreprocessor.extra_arguments=["-raw_error"]`) // so that a compile error is text
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // nbconvert stops its kernel on no other
	log, stderr := io.Pipe()
	cmd.Dir, cmd.Stderr, cmd.ExtraFiles = run.Dir, stderr, []*os.File{awaited}
	cmd.Env = append(append(cmd.Env, "SLICELAB_NO_INPUT=1"), run.Env...)
	var executed []byte
	go func() {
		defer stderr.Close()
		executed, err = cmd.Output()
	}()
	running := "the run"
	said := follow(log, func(cell int) {
		running = nb.Name(cell)
		run.OnCell(cell)
		limit.Reset(cmp.Or(run.Timeout, math.MaxInt64))
		fmt.Fprintln(goAhead)
	})
	switch {
	case err == nil:
		return executed, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s was interrupted", running)
	case limited.Err() != nil:
		return nil, fmt.Errorf("%s was stopped after %v, the limit that --timeout sets", running, run.Timeout)
	}
	return nil, fmt.Errorf("%s failed: %s", running, cause(cmp.Or(said, err.Error())))
}

// follow reads nbconvert's log to its end. It reports each cell that is announced, and returns the rest.
func follow(log io.Reader, onCell func(cell int)) string {
	var rest strings.Builder
	for lines := bufio.NewReader(log); ; {
		line, err := lines.ReadString('\n')
		var cell int
		if _, notCell := fmt.Sscanf(line, "slicelab-cell %d", &cell); notCell == nil {
			onCell(cell)
		} else {
			rest.WriteString(line)
		}
		if err != nil {
			return strings.TrimSpace(rest.String())
		}
	}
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
		return fmt.Sprintf("%.400s", text)
	}
	if match := ownLine.FindStringSubmatch(log); match != nil { // the kernel could not start
		return match[1]
	}
	return "nbconvert: " + log[strings.LastIndex(log, "\n")+1:]
}
