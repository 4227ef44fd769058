package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/plumbing/safefile"
	"github.com/slicelab/slicelab/internal/serve/export"
	"github.com/slicelab/slicelab/internal/serve/pictures"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
)

// output is where and how a subcommand writes its result.
type output struct {
	format, path string
	look         view.Look
}

func outputFlags(cmd *cobra.Command) *output {
	var o output
	wordFlag(cmd, &o.format, "format", "text, json or csv; svg, png or pdf for a picture; html for a page (default: by the output's name, or text)")
	cmd.Flags().StringVarP(&o.path, "output", "o", "", "write to this file")
	return &o
}

// show answers a request or completes a result, writes that, and returns it.
func (o *output) show(cmd *cobra.Command, given any) (result any, err error) {
	answer, err := pictures.Answer(cmd.Context(), given, sim.Host(), func(line string) { fmt.Fprintln(cmd.ErrOrStderr(), line) })
	if err != nil {
		return nil, err
	}
	data, err := export.Encode(answer, o.look, cmp.Or(o.format, export.FormatOf(o.path), "text"))
	if err != nil {
		return nil, err
	}
	if o.path != "" {
		return answer.Result, safefile.Write(o.path, data, 0o644)
	}
	_, err = cmd.OutOrStdout().Write(data)
	return answer.Result, err
}

// answers makes cmd answer the request, which its flags fill in.
func answers(cmd *cobra.Command, request any) *output {
	out := outputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		_, err := out.show(cmd, request)
		return err
	}
	return out
}
