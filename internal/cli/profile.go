package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/render/markdown"
	"github.com/slicelab/slicelab/internal/view"
	picture "github.com/slicelab/slicelab/internal/view/profile"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/kernelext/profile"
)

func profileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "profile [PACKAGES] [-- go test flags]",
		Short: "Show what a module's slices and strings cost, what to change, and prove it",
		Long: `Run a module's tests, benchmarks or main program with every allocation counted, or read a saved
heap profile. Show each line that allocates a slice or a string, what it loses, and what to do about it.
--patch builds, tests and measures the advice that is safe on every input, and writes it as a diff.
No source is edited. The code runs with your rights.
PACKAGES is ./... unless given. Benchmarks run 100 times each, unless -benchtime gives another count.
The exit status is 3 if the program has grown by more than --budget since --base.`,
		Example: `  slicelab profile
  slicelab profile ./parser --patch appends.patch -- -run '^$' -bench Parse -benchtime 20x
  slicelab profile ./cmd/report --main -- input.csv
  slicelab profile --from heap.pprof --live
  slicelab profile --base main.json --budget 5% --format markdown`,
	}
	q := request.Profile{Terminal: true}
	flags := cmd.Flags()
	flags.StringVarP(&q.Dir, "dir", "C", "", "work in this folder")
	flags.StringVar(&q.From, "from", "", "read this heap profile instead of running the code")
	flags.BoolVar(&q.Live, "live", false, "rank and compare by bytes in use, not by bytes allocated")
	flags.BoolVar(&q.ByAllocations, "allocations", false, "rank by the number of allocations, not by bytes")
	flags.StringVar(&q.Base, "base", "",
		"show what grew and shrank since this earlier report or heap profile (a `file`)")
	flags.StringVar(&q.Budget, "budget", "",
		"with --base: exit 3 if the program grew by more than this `amount`, such as 5% or 1MiB")
	flags.BoolVar(&q.Program, "main", false,
		"run the main program, with the arguments after --, even if there are tests")
	flags.StringVar(&q.Patch, "patch", "", "write the changes that are proven to help to this `file`, for git apply")
	countFlag(cmd, &q.Trade, "trade", "", 0, "allow so many more `bytes` for each allocation saved")
	countFlag(cmd, &q.Rounds, "rounds", "", profile.DefaultRounds, "how often to time the patch; 0 does not")
	flags.DurationVar(&q.TimeLimit, "timeout", 0,
		"time limit on each run (default 10m, or what go test's -timeout needs)")
	flags.StringVar(&q.Site, "site", "", "the site to show first, as `FILE:LINE`")
	flags.StringSliceVar(&q.Go, "go", nil,
		"with --from: the `release` that wrote the profile (default: this one, unless the profile shows otherwise)")
	flags.StringSliceVar(&q.Arch, "arch", nil, "with --from: its `architecture`")
	cmd.SetFlagErrorFunc(blameCommand().FlagErrorFunc()) // it says where the flags of go test go
	out := outputFlags(cmd)
	out.own = map[string]func(view.Answer) ([]byte, error){"markdown": rendered(markdown.Comment)}
	cmd.Flag("format").Usage = "text, json, csv or html; svg, png or pdf for the chart; " +
		"markdown for a pull request (default: by the output's name, or text)"
	wordFlag(cmd, &out.look.Metric, "plot",
		"what a picture plots: sites (the default), or the chosen site's ladder or starts")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if q.Packages = args; cmd.ArgsLenAtDash() >= 0 {
			q.Packages, q.TestFlags = args[:cmd.ArgsLenAtDash()], args[cmd.ArgsLenAtDash():]
		}
		q.Stdin = !isTerminal(os.Stdin)
		if q.Rounds == 0 {
			q.Rounds = -1
		}
		if out.path != "" && (out.path == q.Patch || out.path == q.From) {
			return errors.New("--output needs a file of its own")
		}
		result, err := out.show(cmd, q)
		if r, _ := result.(picture.Result); err == nil && r.Comparison != nil && r.Comparison.OverBudget {
			return exitFindings
		}
		return err
	}
	return cmd
}
