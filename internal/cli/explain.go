package cli

import (
	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/query"
)

func explainCommand() *cobra.Command {
	q := query.Query{Op: query.Explain}
	cmd := answering(&q, &cobra.Command{
		Use:     "explain",
		Short:   "Follow one append from guess to size class to cap",
		Example: "  slicelab explain --type '*int' --len 64 --cap 64 --add 1 --format json",
		Args:    cobra.NoArgs,
	})
	elemFlags(cmd, &q, "int")
	placeFlag(cmd, &q.Place)
	stringFlags(cmd, &q)
	countFlag(cmd, &q.Len, "len", "", 0, "the length before the append")
	countFlag(cmd, &q.Cap, "cap", "", 0, "the capacity before the append")
	countFlag(cmd, &q.Add, "add", "", 1, "the elements appended")
	return cmd
}
