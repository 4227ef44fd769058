package trial_test

import (
	"os"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

func TestTheTraceCommandGivesEachFlagOnce(t *testing.T) {
	for given, want := range map[string]string{
		"-run X -count 3 -tags a -short": "-tags=a -test.short '-run=^TestA$'",
		"-golden dir":                    "'-run=^TestA$' -args -golden dir",
		"-args input.txt":                "'-run=^TestA$' -args input.txt",
	} {
		flags := testenv.Must(trial.ReadFlags(strings.Fields(given)))
		if got := flags.TraceCommand(testenv.Must(os.Getwd()), "TestA"); !strings.HasSuffix(got, " -- "+want) {
			t.Errorf("%s: got %s, want it to end in %s", given, got, want)
		}
	}
}
