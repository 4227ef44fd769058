package trace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/kernelext/trace"
)

// heading says first whatever kept a part of the program from being examined.
func heading(r Report) string {
	text, cut := doc.Count(len(r.Steps), "step"), slices.Concat(endedEarly(r), notExamined(r))
	switch {
	case r.HeldBack:
	case len(r.Findings) == 0 && cut != nil:
		text += ", no finding in what was examined"
	default:
		text += ", " + doc.Count(len(r.Findings), "finding")
	}
	if r.Notes != nil && !r.HeldBack {
		text += ", " + doc.Count(len(r.Notes), "note")
	}
	if r.Difference != nil {
		cut = append(cut, "the output is not as expected")
	}
	return "Trace: " + strings.Join(append(cut, text), "; ")
}

func endedEarly(r Report) []string {
	switch {
	case r.Stopped != "":
		return []string{"the program was stopped"}
	case r.Panic != "":
		return []string{"the program crashed"}
	case r.Exit != 0 && r.Test:
		return []string{"the test failed"}
	case r.Exit != 0 && !strings.Contains(r.Stderr, "WARNING: DATA RACE"):
		return []string{fmt.Sprint("the program ended with exit status ", r.Exit)}
	case r.Other != nil && r.Other.Panic != "":
		return []string{"one of the two runs crashed"}
	}
	return nil
}

var gapsInBrief = map[string]string{
	"goroutines": "goroutines were not followed", "stack": "the steps end early", "unreadable": "the steps end early",
	"depth":  "the deepest calls were not followed",
	"rounds": "only the first rounds of a loop were examined", "unreached": "the steps never began",
}

func notExamined(r Report) (parts []string) {
	if r.From != "" && len(r.Steps) > 0 {
		parts = append(parts, "followed from "+doc.Cut(r.From, 40))
	}
	for _, gap := range r.Gaps {
		if n := r.UnfollowedGoroutines; gap == "goroutines" && n > 0 {
			parts = append(parts, unfollowed(r)+" not followed")
		} else if gapsInBrief[gap] != "" {
			parts = append(parts, gapsInBrief[gap])
		}
	}
	if r.UnfollowedCode != nil {
		parts = append(parts, "not all of the module was followed")
	}
	if r.Untried != nil && !r.HeldBack {
		parts = append(parts, doc.Count(len(r.Untried), "line")+" not judged")
	}
	return parts
}

// unfollowed counts the goroutines that have no lane. The count stops once their functions are no longer watched.
func unfollowed(r Report) string {
	count := doc.Count(r.UnfollowedGoroutines, "goroutine")
	if slices.Contains(r.Gaps, "rounds") && r.UnfollowedGoroutines > trace.MaxGoroutines {
		return "at least " + count
	}
	return count
}
