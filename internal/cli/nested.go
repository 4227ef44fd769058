package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/lab/publish"
)

// A cell may start a command that executes that cell's own notebook. So each
// such command tells its cells which jobs are under way.
const jobsVariable = "SLICELAB_JOBS"

// job is a command that executes notebooks.
type job struct{ Inputs, Output string }

func jobOf(cmd *cobra.Command) (j job) {
	for _, input := range cmd.Flags().Args() {
		j.Inputs += canonical(input) + "\n"
	}
	if output := cmd.Flag("output"); output != nil {
		j.Output = canonical(output.Value.String())
	}
	return j
}

// canonical gives the same name to a file before and after it is made.
func canonical(path string) string {
	dir, name := filepath.Split(strings.TrimRight(path, "/"))
	dir, _ = publish.RealPath(dir) // the command reports a folder that is missing
	return strings.ToValidUTF8(filepath.Join(dir, name), "?")
}

func jobsUnderWay() (jobs []job) {
	_ = json.Unmarshal([]byte(os.Getenv(jobsVariable)), &jobs) // unset outside a run
	return jobs
}

func (j job) env() string {
	jobs, _ := json.Marshal(append(jobsUnderWay(), j)) // strings cannot fail
	return jobsVariable + "=" + string(jobs)
}

// notWithinItself has a command do nothing where it would start itself without end.
// A run's cell may start one more run of its notebook, for another output.
func notWithinItself(cmd *cobra.Command) *cobra.Command {
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		own := jobOf(cmd)
		same := slices.DeleteFunc(jobsUnderWay(), func(j job) bool { return j.Inputs != own.Inputs })
		if len(same) > 1 || slices.Contains(same, own) {
			return nil
		}
		return run(cmd, args)
	}
	return cmd
}
