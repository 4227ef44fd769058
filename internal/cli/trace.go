package cli

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/view/request"
	traceview "github.com/slicelab/slicelab/internal/view/trace"
	"github.com/slicelab/slicelab/kernelext/trace"
)

func traceCommand() *cobra.Command {
	var q request.Trace
	var fail bool
	cmd := &cobra.Command{
		Use:   "trace FILE.go|DIR [-- go test flags]",
		Short: "Run Go code, list what its slices do, and name its slice bugs",
		Long: "Run a Go program or bare statements, with your rights, and list what its slices do step by step.\n" +
			"For a folder, follow its main package and the module's own packages, or with -- -run TestX that test.\n" +
			"The code runs twice, then again for each fix that is tried. With --go or --arch, its appends grow by\n" +
			"that target's rules. Findings, panics and limits are results, with exit status 0, or with --fail 3 for\n" +
			"a finding. Code that does not compile is an error.",
		Example: "  slicelab trace main.go --no-cures < input.txt\n  slicelab trace ./cmd/shop --from Cart.Add\n" +
			"  slicelab trace ./store --fail -- -run TestSnapshot\n  slicelab trace main.go -- -race",
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash > 0 {
				args = args[:dash]
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
		PreRunE: func(_ *cobra.Command, args []string) error {
			flags, err := load.SplitTestFlags(args[1:])
			if err != nil {
				return err
			}
			if flags.Binary != nil || flags.Custom != nil {
				q.TestFlags = slices.Concat(flags.Binary, []string{"-args"}, flags.Custom)
			}
			if q.TimeLimit <= 0 {
				return errors.New("--timeout must be more than 0")
			}
			q.File, q.BuildFlags, q.Stdin = args[0], flags.Build, !isTerminal(os.Stdin)
			return nil
		},
	}
	out := outputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		result, err := out.show(cmd, q)
		if err == nil && fail && len(result.(traceview.Report).Findings) > 0 {
			return exitFindings
		}
		return err
	}
	cmd.Flags().BoolVar(&fail, "fail", false, "exit with status 3 if there is a finding")
	cmd.Flags().StringVar(&q.From, "from", "",
		"begin the steps at this function or line: Add, Store.Add, 12 or store.go:12")
	targetFlags(cmd, &q.Targets)
	cmd.Flags().BoolVar(&q.NoCures, "no-cures", false, "run the program just twice, and try no fix")
	cmd.Flags().DurationVar(&q.TimeLimit, "timeout", trace.DefaultTimeout, "time limit on each run")
	return cmd
}
