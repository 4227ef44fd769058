package trace

import (
	"fmt"

	"github.com/slicelab/slicelab/kernelext/trace"
)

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
