package cli

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/lab/publish"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// A cell may start a command that executes that cell's own notebook. So each
// such command tells its cells which jobs are under way.
const jobsVariable = "SLICELAB_JOBS"

// jobOf identifies a command that executes notebooks: a checksum of its inputs, a colon, and one of its output.
func jobOf(cmd *cobra.Command) string {
	output, _ := cmd.Flags().GetString("output") // check has none
	inputs := strings.Join(xslices.Map(cmd.Flags().Args(), canonical), "\n")
	return fmt.Sprintf("%x:%x", sha256.Sum256([]byte(inputs)), sha256.Sum256([]byte(canonical(output))))
}

// canonical gives the same name to a file before and after it is made.
func canonical(path string) string {
	dir, name := filepath.Split(strings.TrimRight(path, "/"))
	return filepath.Join(publish.RealPath(".", dir), name)
}

// notWithinItself has a command do nothing where it would start itself without end.
// A run's cell may start one more run of its notebook, for another output.
func notWithinItself(cmd *cobra.Command) *cobra.Command {
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		own, underWay := jobOf(cmd), os.Getenv(jobsVariable)
		inputs, _, _ := strings.Cut(own, ":")
		if strings.Count(underWay, inputs+":") > 1 || strings.Contains(underWay, own) {
			return nil
		}
		return run(cmd, args)
	}
	return cmd
}
