package cli

import (
	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/kernelext/measure"
	"github.com/slicelab/slicelab/sim"
)

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check the model against real appends on this machine",
		Long: "Run thousands of real appends and writes, on the Go release that built this command, " +
			"and compare them with the model.\n" +
			"The exit status is 1 if any differ. --go and --arch give the model another target's rules.",
		Args: cobra.NoArgs,
	}
	var targets view.Targets
	targetFlags(cmd, &targets)
	out := outputFlags(cmd).pictureless()
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		rules, err := targets.One(sim.Host(), "verify")
		if err != nil {
			return err
		}
		verdict, err := measure.Verify(rules)
		if err != nil {
			return err
		}
		if _, err := out.show(cmd, verdict); err != nil {
			return err
		}
		return verdict.Err()
	}
	return cmd
}
