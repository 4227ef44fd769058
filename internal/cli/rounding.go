package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/plumbing/number"
	"github.com/slicelab/slicelab/internal/view/rounding"
)

func roundingCommand() *cobra.Command {
	var q rounding.Request
	cmd := &cobra.Command{
		Use:     "roundup BYTES",
		Short:   "Round a number of bytes up to a size class, as the runtime does",
		Example: "  slicelab roundup 264 --go 1.17\n  slicelab roundup 1024 --pointers",
		Args:    cobra.ExactArgs(1),
	}
	answers(cmd, &q)
	targetFlags(cmd, &q.Targets)
	cmd.Flags().BoolVar(&q.Pointers, "pointers", false, "the bytes hold pointers")
	beforeRun(cmd, func() (err error) {
		if q.Bytes, err = number.Parse(cmd.Flags().Arg(0)); err != nil {
			return fmt.Errorf("%q as bytes: %w", cmd.Flags().Arg(0), err)
		}
		return nil
	})
	return cmd
}
