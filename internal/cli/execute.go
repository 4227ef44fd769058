package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/lab/jupyter"
	"github.com/slicelab/slicelab/internal/lab/notebook"
)

// cellLimit is a time such as 90s or 5m. A bare number is seconds.
type cellLimit time.Duration

func (c *cellLimit) Type() string { return "duration" }

func (c *cellLimit) String() string {
	if *c == 0 {
		return "0"
	}
	return time.Duration(*c).String()
}

func (c *cellLimit) Set(text string) error {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit < 0 {
		return errors.New("give a time such as 90s or 5m")
	}
	*c = cellLimit(limit)
	return nil
}

// timeoutFlag gives a command that executes notebooks its --timeout.
func timeoutFlag(cmd *cobra.Command) {
	cmd.Flags().Var(new(cellLimit), "timeout", "stop a cell that takes longer than this, such as 90s or 5m (default: no limit)")
}

// execute runs the notebook that was read from path, and names each cell as it starts.
func (l lab) execute(cmd *cobra.Command, nb *notebook.Notebook, path string, forReaders bool) ([]byte, error) {
	run := jupyter.Run{OnCell: func(i int) {
		name := nb.Cells[i].FirstLine()
		if nb.Cells[i].Removed() { // this may be printed into a cell that is published
			name = "(removed by a tag)"
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "[%d/%d] %s\n", i+1, len(nb.Cells), name)
	}}
	if forReaders {
		run.Code = nb.Code()
	}
	return l.executeAs(cmd, nb, path, run)
}

func (l lab) executeAs(cmd *cobra.Command, nb *notebook.Notebook, path string, run jupyter.Run) ([]byte, error) {
	input, err := nb.ForKernel()
	if err != nil {
		return nil, err
	}
	run.Dir, run.Env = filepath.Dir(path), append(run.Env, jobOf(cmd).env())
	if flag := cmd.Flag("timeout"); flag != nil {
		run.Timeout = time.Duration(*flag.Value.(*cellLimit))
	}
	executed, err := l.jupyter.Execute(cmd.Context(), input, run)
	if err == nil {
		return executed, nil
	}
	if stopped := (*jupyter.CellError)(nil); errors.As(err, &stopped) {
		err = fmt.Errorf("%s %w", nb.Name(stopped.Cell), stopped.Err)
	}
	err = fmt.Errorf("%s: %w", path, err)
	if cmd.Context().Err() != nil { // Main says only "interrupted"
		fmt.Fprintln(cmd.ErrOrStderr(), err)
	}
	return nil, err
}
