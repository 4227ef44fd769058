package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/kernelext/blame"
)

const exitFindings exitStatus = 3

func blameCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "blame [PACKAGES] [-- go test flags]",
		Short: "Name the slice bug that fails a test, or that a test passes by luck",
		Long: "Run a module's tests, and try a cure at each place where slices may share an array. For a failing test, name\n" +
			"the line whose cure makes it pass. Run passing tests with spare capacity after each append, to find latent bugs.\n" +
			"No file is edited. The tests run many times, with your rights. PACKAGES is ./... unless given.\n" +
			"The exit status is 0 with no finding, 3 with one, and 1 on an error or if time ran out before any.",
		Example: "  slicelab blame\n  slicelab blame ./store -- -run TestSnapshot -tags integration\n  slicelab blame --dependency example.com/lib --format json",
	}
	var q request.Blame
	cmd.Flags().StringVarP(&q.Dir, "dir", "C", "", "work in this folder")
	cmd.Flags().StringSliceVar(&q.Dependencies, "dependency", nil, "also try the sites in this import path and below it")
	cmd.Flags().DurationVar(&q.TimeLimit, "timeout", blame.DefaultTimeout, "time limit on the whole search")
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if _, unknown := errors.AsType[*pflag.NotExistError](err); unknown {
			return fmt.Errorf("%w: the flags of go test go after --", err)
		}
		return err
	})
	out := outputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if q.Packages = args; cmd.ArgsLenAtDash() >= 0 {
			q.Packages, q.TestFlags = args[:cmd.ArgsLenAtDash()], args[cmd.ArgsLenAtDash():]
		}
		result, err := out.show(cmd, q)
		if err != nil {
			return err
		}
		return blameStatus(result.(blame.Result))
	}
	return cmd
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
