package cli

import (
	"cmp"
	"maps"
	"slices"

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
	// formats are those that the subcommand can write, and own has the encoders of any that are its alone.
	formats []string
	own     map[string]func(view.Answer) ([]byte, error)
}

func outputFlags(cmd *cobra.Command) *output {
	o := output{formats: export.Formats}
	wordFlag(cmd, &o.format, "format", "text, json or csv; svg, png or pdf for a picture; html for a page "+
		"(default: by the output's name, or text)")
	cmd.Flags().StringVarP(&o.path, "output", "o", "", "write to this file")
	beforeRun(cmd, o.check)
	return &o
}

// pictureless is for a subcommand whose result has no chart or diagram.
func (o *output) pictureless() *output {
	o.formats = []string{"text", "json", "csv", "html"}
	return o
}

func (o *output) chosen() string { return cmp.Or(o.format, export.FormatOf(o.path), "text") }

// check fails, before any work is done, if the result could not be written.
func (o *output) check() error {
	err := export.CheckFormat(o.chosen(), slices.Concat(o.formats, slices.Sorted(maps.Keys(o.own))))
	if err == nil && o.path != "" {
		_, err = safefile.Reserve(o.path)
	}
	return err
}

func (o *output) encode(a view.Answer) ([]byte, error) {
	if encode := o.own[o.chosen()]; encode != nil {
		return encode(a)
	}
	return export.Encode(a, o.look, o.chosen())
}

// show answers a request or completes a result, writes that, and returns it.
func (o *output) show(cmd *cobra.Command, given any) (result any, err error) {
	answer, err := pictures.Answer(cmd.Context(), given, sim.Host(), func(line string) { cmd.PrintErrln(line) })
	if err != nil {
		return nil, err
	}
	data, err := o.encode(answer)
	if err != nil {
		return nil, err
	}
	if advice := export.FontAdvice(answer, o.look, o.chosen()); advice != "" {
		cmd.PrintErrln("warning:", advice)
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
