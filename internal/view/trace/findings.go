package trace

import (
	"fmt"

	"github.com/slicelab/slicelab/kernelext/trace"
)

var lookedFor = map[string]string{
	"overwrite":        "an append that writes over another slice",
	"stale-alias":      "a write that misses a slice or pointer after a reallocation",
	"lost-append":      "an append to a copy of a header",
	"lost-write":       "a write to a copy of an element or a header",
	"leading-zeros":    "an append behind the zeros of a make",
	"short-copy":       "a copy into too short a slice",
	"dropped-result":   "a dropped result of slices.Delete or the like",
	"stale-original":   "a slice read after slices.Delete or the like",
	"delete-in-range":  "a deletion from the slice of a running loop",
	"reused-buffer":    "a buffer kept past its reuse",
	"shared-row":       "one slice used as every row",
	"shallow-copy":     "a copy of a header taken for a copy of the elements",
	"changed-argument": "a caller's slice sorted or rewritten",
	"retained":         "memory kept by a small piece or by pointers past len",
	"quadratic-growth": "a slice copied whole at each addition",
}

func place(f trace.Finding) string {
	if f.AfterSteps {
		return fmt.Sprintf("line %d (after the steps end)", f.Line)
	}
	return fmt.Sprintf("line %d (step %d)", f.Line, f.Step+1)
}

// asNote words a finding that may be none.
func asNote(f trace.Finding) string {
	text := fmt.Sprintf("Line %d may be meant. %s", f.Line, f.Message)
	switch {
	case f.Trials == nil:
	case f.Trials[0].Outcome == "same":
		text += " Its cure was tried and changed nothing."
	case f.Trials[0].Outcome == "broke":
		text += " Its cure was tried and broke the program."
	}
	return text
}
