package cli

import (
	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/view/classes"
)

func classesCommand() *cobra.Command {
	var q classes.Request
	cmd := &cobra.Command{
		Use:     "classes",
		Short:   "List the allocator's size classes",
		Example: "  slicelab classes --type string\n  slicelab classes --go 1.15 --format csv",
		Args:    cobra.NoArgs,
	}
	answers(cmd, &q)
	targetFlags(cmd, &q.Targets)
	elemFlags(cmd, &q.Element, "")
	return cmd
}
