package cli

import (
	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/view/trace/request"
	"github.com/slicelab/slicelab/kernelext/trace"
)

func traceCommand() *cobra.Command {
	var q request.Trace
	cmd := &cobra.Command{
		Use:   "trace FILE.go",
		Short: "Run Go code, list what its slices do, and name the classic bugs",
		Long: "Run a Go program or bare statements, with your rights, and list what its slices do step by step.\n" +
			"With --go or --arch, its appends grow by that target's rules. Findings, panics and limits are\n" +
			"results, with exit status 0; code that does not compile is an error.",
		Example: "  slicelab trace snippet.go --format json\n  slicelab trace snippet.go --arch 386",
		Args:    cobra.ExactArgs(1),
		PreRunE: func(_ *cobra.Command, args []string) error {
			source, err := readAtMost(args[0], trace.MaxSource)
			q.Source = string(source)
			return err
		},
	}
	answers(cmd, &q)
	targetFlags(cmd, &q.Targets)
	return cmd
}
