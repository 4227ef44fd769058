package cli

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/lab/compare"
	"github.com/slicelab/slicelab/internal/lab/jupyter"
	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/serve/export"
)

func (a app) check() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check NB.ipynb...",
		Short: "Execute notebooks again and compare with their saved results",
		Long: "Execute notebooks again and compare their results with what is saved in them.\n\n" +
			"A cell that differs is run several more times, and a value is set aside where those runs disagree.\n" +
			"So are addresses in views, the time of the run and a benchmark's timings. B/op may move by 1%.\n" +
			"A Bench is compared by what it concluded, and a Claim that no longer holds fails its cell.\n" +
			"The notebooks, and the files that they saved before, are not changed.",
		Example: "  slicelab check notebooks/*.ipynb",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			saved, l, err := a.readyFor(cmd, paths...)
			if err != nil {
				return err
			}
			return l.checkAll(cmd, saved, paths)
		},
	}
	timeoutFlag(cmd)
	return notWithinItself(cmd)
}

func (l lab) checkAll(cmd *cobra.Command, saved []*notebook.Notebook, paths []string) error {
	failures := 0
	for i, path := range paths {
		report, err := compare.Check(saved[i], l.runner(cmd, path))
		switch {
		case cmd.Context().Err() != nil:
			return cmd.Context().Err()
		case err != nil:
			fmt.Fprintln(cmd.OutOrStdout(), "FAIL", err)
		default:
			printReport(cmd.OutOrStdout(), path, report)
		}
		if err != nil || report.Changes != nil {
			failures++
		}
	}
	if failures > 0 {
		return fmt.Errorf("%d of %d notebooks did not give their saved results", failures, len(paths))
	}
	return nil
}

func printReport(out io.Writer, path string, r compare.Report) {
	count := doc.Count[int]
	for _, change := range r.Changes {
		fmt.Fprintf(out, "FAIL %s: %s\n", path, change)
	}
	if r.Changes == nil {
		fmt.Fprintln(out, "ok  ", path)
	}
	if r.Values > 0 {
		fmt.Fprintf(out, "     set aside: %s in %s, after %s\n",
			count(r.Values, "value"), count(r.Cells, "cell"), count(r.Runs, "run"))
	}
	if r.Skipped != nil {
		fmt.Fprintf(out, "     set aside: %s tagged skip-execution, not run or compared: %s\n",
			count(len(r.Skipped), "cell"), strings.Join(r.Skipped, ", "))
	}
}

const (
	clearLine = "\r\x1b[K"
	// progressInLog is the time between lines of progress where they cannot replace each other, as in CI or a cell.
	progressInLog = 5 * time.Second
)

func (l lab) runner(cmd *cobra.Command, path string) compare.Runner {
	return func(nb *notebook.Notebook, attempt int) (*notebook.Notebook, []time.Duration, error) {
		watch := stopwatch{took: make([]time.Duration, len(nb.Cells))}
		out, shown := cmd.ErrOrStderr(), time.Time{}
		executed, err := l.executeAs(cmd, nb, path, jupyter.Run{Env: checkEnv(attempt), OnCell: func(i int) {
			watch.start(i)
			line := fmt.Sprintf("%s, run %d: [%d/%d] %s", path, attempt+1, i+1, len(nb.Cells), nb.Cells[i].FirstLine())
			if isTerminal(out) {
				fmt.Fprint(out, clearLine, doc.Cut(line, 79), "\r")
			} else if attempt > 0 && time.Since(shown) > progressInLog {
				shown = time.Now()
				fmt.Fprintln(out, line)
			}
		}})
		if isTerminal(out) {
			fmt.Fprint(out, clearLine)
		}
		if err != nil {
			return nil, nil, err
		}
		watch.start(0)
		fresh, err := notebook.Parse(executed)
		return fresh, watch.took, err
	}
}

func checkEnv(attempt int) []string {
	env := []string{export.KeepFiles + "=1"}
	if attempt > 0 && runtime.GOOS == "linux" { // macOS loads each run at another address by itself
		env = append(env, fmt.Sprintf("SLICELAB_LINK_AT=%#x", attempt*0x11110000+0x1000))
	}
	return env
}

// stopwatch times cells, each until the next one starts.
type stopwatch struct {
	took  []time.Duration
	cell  int
	since time.Time
}

func (w *stopwatch) start(cell int) {
	if !w.since.IsZero() {
		w.took[w.cell] = time.Since(w.since)
	}
	w.cell, w.since = cell, time.Now()
}
