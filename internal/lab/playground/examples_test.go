package playground

import (
	"testing"

	"github.com/slicelab/slicelab/internal/sandbox"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
)

func TestEveryExampleRunsToItsEnd(t *testing.T) {
	for _, e := range examples {
		if r := testenv.Must(sandbox.Run(e.Value, sim.Host())); r.Problem != nil || r.Panic != "" || r.Stdout == "" {
			t.Errorf("%s prints %q, and ends with %q, %+v", e.Name, r.Stdout, r.Panic, r.Problem)
		}
	}
}
