package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/lab/jupyter"
	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/lab/publish"
	"github.com/slicelab/slicelab/internal/serve/export/page"
)

// parseLimit reads a time such as 90s or 5m. A bare number is seconds.
func parseLimit(text string) (time.Duration, error) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit < 0 {
		return 0, errors.New("give a time such as 90s or 5m")
	}
	return limit, nil
}

// timeoutFlag gives a command that executes notebooks its --timeout.
func timeoutFlag(cmd *cobra.Command) {
	cmd.Flags().Var(parsed[time.Duration]{new(time.Duration), parseLimit, "duration"}, "timeout",
		"stop a cell that takes longer than this, such as 90s or 5m; 0 is no limit")
}

// executeAs runs the notebook that was read from path.
func (l lab) executeAs(cmd *cobra.Command, nb *notebook.Notebook, path string, run jupyter.Run) ([]byte, error) {
	run.Dir, run.Env = filepath.Dir(path), append(run.Env, jobsVariable+"="+os.Getenv(jobsVariable)+" "+jobOf(cmd))
	run.Timeout, _ = cmd.Flags().GetDuration("timeout")
	executed, err := l.jupyter.Execute(cmd.Context(), nb, run)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
		if cmd.Context().Err() != nil { // Main says only "interrupted"
			cmd.PrintErrln(err)
		}
	}
	return executed, err
}

// publishing is the flags that run and site share.
type publishing struct {
	publish.Options
	output string
}

func publishingFlags(cmd *cobra.Command, outputUsage string) *publishing {
	p := new(publishing)
	cmd.Flags().StringVarP(&p.output, "output", "o", "", outputUsage)
	cmd.Flags().Var(parsed[string]{&p.Lang, publish.ParseLang, "code"}, "lang",
		`a page's language, such as en or zh-CN (default: "lang" in the notebook's metadata)`)
	timeoutFlag(cmd)
	return p
}

func (l lab) scripts() page.Scripts {
	return page.Scripts{ECharts: l.ECharts(), Model: l.Model(), TeX: publish.Typesetter(l.Root)}
}
