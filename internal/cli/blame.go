package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/render/markdown"
	"github.com/slicelab/slicelab/internal/render/text"
	"github.com/slicelab/slicelab/internal/serve/wire"
	"github.com/slicelab/slicelab/internal/view"
	blameview "github.com/slicelab/slicelab/internal/view/blame"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/kernelext/blame"
)

const exitFindings exitStatus = 3

func blameCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "blame [PACKAGES] [-- go test flags]",
		Short: "Name the slice bug that fails a test, and those that no test asserts",
		Long: "Run a module's tests, and try a fix at each place where slices may share an array. " +
			"For a failing test, name\n" +
			"the line whose fix makes it pass. Run passing tests again with spare capacity, " +
			"and as a caller who reuses its\n" +
			"buffers and appends to what it is given, to find the bugs that no test asserts.\n" +
			"No file is edited. The tests run many times, with your rights. PACKAGES is ./... unless given.\n" +
			"The exit status is 0 with no finding, 3 with one, and 1 on an error or if time ran out before any.",
		Example: "  slicelab blame\n  slicelab blame ./store -- -run TestSnapshot -tags integration\n  " +
			"slicelab blame --patch fixes.patch\n  slicelab blame --since origin/main -o blame.sarif",
	}
	var q request.Blame
	cmd.Flags().StringVarP(&q.Dir, "dir", "C", "", "work in this folder")
	cmd.Flags().
		StringSliceVar(&q.Dependencies, "dependency", nil, "also try the sites in this import path and below it")
	cmd.Flags().StringVar(&q.Since, "since", "",
		"try only the functions changed since this git `commit`, and the tests that reach them")
	cmd.Flags().StringVar((*string)(&q.Patch), "patch", "",
		"write every fix, tested together, to this `file`, for git apply")
	cmd.Flags().DurationVar(&q.TimeLimit, "timeout", blame.DefaultTimeout, "time limit on the whole search")
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if _, unknown := errors.AsType[*pflag.NotExistError](err); unknown {
			return fmt.Errorf("%w: the flags of go test go after --", err)
		}
		return err
	})
	out := outputFlags(cmd).pictureless()
	out.own = map[string]func(view.Answer) ([]byte, error){
		"markdown": rendered(markdown.Comment),
		"sarif": func(a view.Answer) ([]byte, error) {
			return blameview.SARIF(a.Result.(blame.Result), wire.Version)
		},
	}
	cmd.Flag("format").Usage = "text, json, csv or html; sarif for code scanning; markdown for a pull " +
		"request (default: by the output's name, or text)"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if q.Packages = args; cmd.ArgsLenAtDash() >= 0 {
			q.Packages, q.TestFlags = args[:cmd.ArgsLenAtDash()], args[cmd.ArgsLenAtDash():]
		}
		if out.path != "" && filepath.Clean(out.path) == filepath.Clean(string(q.Patch)) {
			return errors.New("--output needs a file of its own")
		}
		if cmd.Flag("since").Changed && q.Since == "" {
			return errors.New("--since needs a commit, such as origin/main")
		}
		if out.path == "" && out.format == "" && showsColours(cmd.OutOrStdout()) {
			out.own["text"] = rendered(text.Coloured)
		}
		result, err := out.show(cmd, q)
		if err != nil {
			return err
		}
		return blameStatus(result.(blame.Result))
	}
	return cmd
}

func rendered(render func(doc.Doc) string) func(view.Answer) ([]byte, error) {
	return func(a view.Answer) ([]byte, error) {
		d, err := a.Doc(view.Look{})
		return []byte(render(d)), err
	}
}

func showsColours(w io.Writer) bool {
	return isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func blameStatus(r blame.Result) error {
	switch {
	case len(r.Findings) > 0:
		return exitFindings
	case r.StoppedAfter > 0: // 0 would pass for a clean verdict
		return errors.New("the time limit ended the search before any finding: raise --timeout")
	}
	return nil
}
