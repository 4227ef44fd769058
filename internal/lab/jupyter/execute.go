package jupyter

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// CellError is a cell that failed.
type CellError struct{ Source, Cause string }

func (e *CellError) Error() string { return "a cell failed: " + e.Cause }

// Execute runs a notebook on the slicelab kernel, in dir, and returns it with
// its new outputs. It stops at the first cell that fails.
func (j Jupyter) Execute(ctx context.Context, notebook []byte, dir string, env ...string) ([]byte, error) {
	cmd := command(ctx, j.NBConvert, "--stdin", "--stdout", "--to=notebook", "--execute", "--log-level=ERROR",
		"--ExecutePreprocessor.kernel_name=slicelab", "--ExecutePreprocessor.record_timing=False",
		`--ExecutePreprocessor.extra_arguments=["-raw_error"]`) // so that a compile error is text
	// nbconvert stops its kernel on this signal only.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.Env = dir, bytes.NewReader(notebook), &stderr, append(utf8Env(), env...)
	executed, err := cmd.Output()
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		return nil, executionError(stderr.String())
	}
	return executed, err
}

func utf8Env() []string { return append(os.Environ(), "LC_ALL=C.UTF-8") }

var (
	failedCell = regexp.MustCompile(`(?s)executing the following cell:\n-{18}\n(.*?)\n-{18}\n(.*)`)
	decoration = regexp.MustCompile("\x1b\\[[0-9;]*m|(?m)^-{5}.*$|^ERROR:")
	exitStatus = regexp.MustCompile(`(?: ?(exit status \d+))+$`)
)

// executionError picks the cause out of nbconvert's Python traceback.
func executionError(stderr string) error {
	if match := failedCell.FindStringSubmatch(stderr); match != nil {
		cause := strings.Join(strings.Fields(decoration.ReplaceAllString(match[2], "")), " ")
		// gonb repeats the exit status, which is worth telling only if there is no other cause.
		cause = cmp.Or(exitStatus.ReplaceAllString(cause, ""), exitStatus.ReplaceAllString(cause, "$1"))
		return &CellError{match[1], strings.ToValidUTF8(cause[:min(len(cause), 400)], "")}
	}
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	return fmt.Errorf("nbconvert: %s", lines[len(lines)-1])
}
