package cli

import (
	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/view/explain"
)

func explainCommand() *cobra.Command {
	var q explain.Request
	cmd := &cobra.Command{
		Use:   "explain",
		Short: "Follow one append from guess to size class to cap",
		Example: "  slicelab explain --type '*int' --len 64 --cap 64 --add 1 --format json\n" +
			"  slicelab explain --via builder --len 10 --cap 16 --grow 100",
		Args: cobra.NoArgs,
	}
	answers(cmd, &q)
	targetFlags(cmd, &q.Targets)
	elemFlags(cmd, &q.Element, "int")
	placeFlag(cmd, &q.Place)
	policyFlag(cmd, &q.Policies)
	writerFlags(cmd, &q.Writer, &q.Element, "with --via: explain a call of Grow with this, in place of a write")
	stringFlags(cmd, &q.Start)
	countFlag(cmd, &q.Len, "len", "", 0, "the length before the append")
	countFlag(cmd, &q.Cap, "cap", "", 0, "the capacity before the append")
	countFlag(cmd, &q.Add, "add", "", 1, "the elements appended")
	beforeRun(cmd, func() error {
		if q.Grow != 0 && !cmd.Flags().Changed("add") {
			q.Add = 0
		}
		return nil
	})
	return cmd
}
