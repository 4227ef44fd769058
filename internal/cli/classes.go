package cli

import (
	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/query"
)

func classesCommand() *cobra.Command {
	q := query.Query{Op: query.Classes}
	cmd := answering(&q, &cobra.Command{
		Use:     "classes",
		Short:   "List the allocator's size classes",
		Example: "  slicelab classes --type string\n  slicelab classes --go 1.15 --format csv",
		Args:    cobra.NoArgs,
	})
	elemFlags(cmd, &q, "")
	return cmd
}
