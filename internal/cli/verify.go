package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/answer"
	"github.com/slicelab/slicelab/internal/query"
	"github.com/slicelab/slicelab/kernelext/measure"
)

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check the model against real appends on this machine",
		Long: "Run thousands of real appends, on the Go release that built this command, and compare them with the model.\n" +
			"The exit status is 1 if any differ. --go and --arch give the model another target's rules.",
		Args: cobra.NoArgs,
	}
	var q query.Query
	targetFlags(cmd, &q)
	out := outputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		targets, err := answer.Targets(q)
		if err != nil {
			return err
		}
		if len(targets) > 1 {
			return errors.New("verify takes one release and one architecture")
		}
		verdict, err := measure.Verify(targets[0])
		if err != nil {
			return err
		}
		if err := out.write(cmd, verdict, q.Look); err != nil {
			return err
		}
		return verdict.Err()
	}
	return cmd
}
