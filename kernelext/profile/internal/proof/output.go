package proof

import (
	"context"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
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
	for {
		if output, same := compareOutput(v.outputs, patched); same {
			return &output, nil
		}
		if len(v.outputs) > mostReruns {
			return nil, &fault{verdict: report.ChangesOutput}
		}
		v.Doing("running the program again")
		again, err := v.Work.Profile(ctx, []edit.Edit{})
		if err != nil {
			return nil, err
		}
		v.outputs = append(v.outputs, again.Output)
	}
}

// compareOutput compares line by line, and word by word in a line that varies.
func compareOutput(unpatched []string, patched string) (o report.Output, same bool) {
	split := func(text string) []string { return slices.Collect(strings.Lines(text)) }
	runs, got := xslices.Map(unpatched, split), split(patched)
	if o.Lines = len(got); !allEqual(xslices.Map(runs, length)) {
		return report.Output{Lines: o.Lines, Uncompared: true}, true
	}
	if len(got) != len(runs[0]) {
		return o, false
	}
	for i, line := range got {
		versions := column(runs, i)
		if allEqual(versions) && line != versions[0] || !sameSteadyWords(xslices.Map(versions, strings.Fields), strings.Fields(line)) {
			return o, false
		}
		if !allEqual(versions) {
			o.Varying++
		}
	}
	return o, true
}

func sameSteadyWords(versions [][]string, got []string) bool {
	if !allEqual(xslices.Map(versions, length)) {
		return true
	}
	for i, word := range versions[0] {
		if i >= len(got) || allEqual(column(versions, i)) && got[i] != word {
			return false
		}
	}
	return true
}

func length(list []string) int { return len(list) }

func column(rows [][]string, i int) []string {
	return xslices.Map(rows, func(row []string) string { return row[i] })
}

func allEqual[T comparable](list []T) bool {
	return !slices.ContainsFunc(list, func(v T) bool { return v != list[0] })
}
