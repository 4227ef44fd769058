package proof

import (
	"context"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/noise"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// mostReruns is how often a program runs without the patch before a difference is laid to the patch.
const mostReruns = 3

// sameOutput holds a program to the words that it always prints without the patch.
func (v *prover) sameOutput(ctx context.Context, patched string) (*report.Output, error) {
	if v.Work.Kind != report.Program {
		return nil, nil
	}
	if v.outputs == nil {
		v.outputs = []string{v.Baseline.Output}
	}
	for noise.Departs(v.outputs, []string{patched}, false) {
		if len(v.outputs) > mostReruns {
			return nil, &fault{verdict: report.ChangesOutput}
		}
		again, err := v.Work.Profile(ctx, "running the program again", []edit.Edit{})
		if err != nil {
			return nil, err
		}
		v.outputs = append(v.outputs, again.Output)
	}
	return compared(v.outputs), nil
}

// compared says how much of the output could be compared, given some runs without the patch.
func compared(unpatched []string) *report.Output {
	first := slices.Collect(strings.Lines(unpatched[0]))
	o, varying := &report.Output{Lines: len(first)}, map[int]bool{}
	for _, output := range unpatched[1:] {
		lines := slices.Collect(strings.Lines(output))
		o.Uncompared = o.Uncompared || len(lines) != len(first)
		for i := range min(len(lines), len(first)) {
			if lines[i] != first[i] {
				varying[i] = true
			}
		}
	}
	o.Varying = len(varying)
	return o
}
