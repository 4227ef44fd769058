package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/kernelext/trace"
)

func traceCommand() *cobra.Command {
	var q request.Trace
	cmd := &cobra.Command{
		Use:   "trace FILE.go [-- build flags]",
		Short: "Run Go code, list what its slices do, and name its slice bugs",
		Long: "Run a Go program or bare statements, with your rights, and list what its slices do step by step.\n" +
			"It is built in the module that it lies in, and runs twice, then again for each cure that is tried.\n" +
			"With --go or --arch, its appends grow by that target's rules. Findings, panics and limits are\n" +
			"results, with exit status 0; code that does not compile is an error.",
		Example: "  slicelab trace snippet.go --format json\n  slicelab trace main.go --no-cures < input.txt\n  slicelab trace main.go -- -race",
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash > 0 {
				args = args[:dash]
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
		PreRunE: func(_ *cobra.Command, args []string) error {
			flags, err := load.SplitTestFlags(args[1:])
			if err != nil || flags.Binary != nil || flags.Custom != nil {
				return errors.New("only flags of go build can follow the --, such as -race or -tags=x")
			}
			if q.TimeLimit <= 0 {
				return errors.New("--timeout must be more than 0")
			}
			q.File, q.BuildFlags, q.Stdin = args[0], flags.Build, !term.IsTerminal(int(os.Stdin.Fd()))
			return nil
		},
	}
	answers(cmd, &q)
	targetFlags(cmd, &q.Targets)
	cmd.Flags().BoolVar(&q.NoCures, "no-cures", false, "run the program just twice, and try no cure")
	cmd.Flags().DurationVar(&q.TimeLimit, "timeout", trace.DefaultTimeout, "time limit on each run")
	return cmd
}
