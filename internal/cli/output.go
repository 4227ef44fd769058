package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/answer"
	"github.com/slicelab/slicelab/internal/export"
	"github.com/slicelab/slicelab/internal/plots"
	"github.com/slicelab/slicelab/internal/query"
	"github.com/slicelab/slicelab/internal/safefile"
)

// output is where and how a subcommand writes its result.
type output struct{ format, path string }

func outputFlags(cmd *cobra.Command) *output {
	var o output
	wordFlag(cmd, &o.format, "format", "text, json or csv; svg, png or pdf for a picture (default: by the output's name, or text)")
	cmd.Flags().StringVarP(&o.path, "output", "o", "", "write to this file")
	return &o
}

func (o *output) write(cmd *cobra.Command, result any, look query.Look) error {
	data, err := export.Encode(result, look, cmp.Or(o.format, export.FormatOf(o.path), "text"), plots.Picture)
	if err != nil {
		return err
	}
	if o.path != "" {
		return safefile.Write(o.path, data, 0o644)
	}
	_, err = cmd.OutOrStdout().Write(data)
	return err
}

// answering makes cmd answer the query, which its flags fill in.
func answering(q *query.Query, cmd *cobra.Command) *cobra.Command {
	targetFlags(cmd, q)
	out := outputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		result, err := answer.To(cmd.Context(), *q)
		if err != nil {
			return err
		}
		return out.write(cmd, result, q.Look)
	}
	return cmd
}
