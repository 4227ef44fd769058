package verify

import (
	"testing"

	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/kernelext/measure"
	"github.com/slicelab/slicelab/sim"
)

func TestMismatchesAreListed(t *testing.T) {
	v := measure.Verdict{
		Source:     sim.Measured,
		Target:     viewtest.Host,
		Rules:      viewtest.Host,
		Types:      1,
		Cases:      400,
		Writes:     50,
		Differ:     12,
		Mismatches: []measure.Mismatch{{Type: "*int", Len: 64, Cap: 64, Add: 1, Measured: 143, Simulated: 128}},
	}
	viewtest.Ask(t, Picture(), v).Says("! 12 of 450 appends and writes differ", "143        128")
	v.Mismatches[0].MeasuredBlock = sim.Block{Bytes: 1152, Class: 33, Header: 8}
	viewtest.Ask(t, Picture(), v).Says("143 in 1,152 B (class 33, header 8 B)")
}
