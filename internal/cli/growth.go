package cli

import (
	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/view/growth"
)

func growthCommand() *cobra.Command {
	var q growth.Request
	cmd := &cobra.Command{
		Use:   "growth",
		Short: "List or chart the reallocations of a growing slice",
		Example: "  slicelab growth --type '*int' -n 2000 --go 1.17,1.26\n  slicelab growth --type time.Time -n 1e6 " +
			"--log -o growth.pdf\n  slicelab growth --via append,buffer,builder -o bytes.svg",
		Args: cobra.NoArgs,
	}
	out := answers(cmd, &q)
	targetFlags(cmd, &q.Targets)
	elemFlags(cmd, &q.Element, "int")
	placeFlag(cmd, &q.Place)
	policyFlag(cmd, &q.Policies)
	writerFlags(cmd, &q.Writer, &q.Element, "with --via: call Grow with this before the writes")
	stringFlags(cmd, &q.Start)
	countFlag(cmd, &q.N, "n", "n", 2000, "the final length")
	countFlag(cmd, &q.Batch, "batch", "", 1, "elements per append")
	countFlag(cmd, &q.Len, "len", "", 0, "the starting length")
	countFlag(cmd, &q.Cap, "cap", "", 0, "the starting capacity")
	wordFlag(cmd, &out.look.Metric, "plot", "what a picture plots: cap (the default), factor, unused or cost")
	cmd.Flags().BoolVar(&out.look.Log, "log", false, "give a picture logarithmic axes")
	cmd.Flags().BoolVar(&q.Measure, "measured", false, "add the capacities of real appends on this machine")
	return cmd
}
