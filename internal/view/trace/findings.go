package trace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/internal/diagram"
	"github.com/slicelab/slicelab/kernelext/inspect"
	"github.com/slicelab/slicelab/kernelext/trace"
)

func placeOf(f trace.Finding) trace.Place { return trace.Place{File: f.File, Line: f.Line} }

// toFix returns the line that the finding's cure changes.
func toFix(f trace.Finding) trace.Place {
	if len(f.Trials) > 0 {
		return trace.Place{File: f.Trials[0].File, Line: f.Trials[0].Line}
	}
	return placeOf(f)
}

func place(f trace.Finding) string {
	if f.AfterSteps {
		return trace.Where(placeOf(f)) + " (in no step)"
	}
	return fmt.Sprintf("%s (step %d)", trace.Where(placeOf(f)), f.Step+1)
}

// asNote words a finding that may be none.
func asNote(f trace.Finding) string {
	outcome := ""
	if f.Trials != nil {
		outcome = f.Trials[0].Outcome
	}
	return f.Message + " That may be meant." + outcomes[outcome]
}

var outcomes = map[string]string{
	"changed": " A fix changes the output.", "same": " A fix was tried and changed nothing.",
	"broke": " A fix was tried and broke the program.",
}

// alert words a finding in its step. Where its lines differ, it says which is which.
func alert(r Report, f trace.Finding) string {
	text := fmt.Sprintf("%s, %s: %s", f.Kind, trace.Where(placeOf(f)), f.Message)
	harm, fix := r.Steps[f.Step].Place(), toFix(f)
	if harm != fix && harm != placeOf(f) && !f.AfterSteps {
		text += fmt.Sprintf(" The harm is done at %s.", trace.Where(harm))
	}
	if harm != fix {
		text += fmt.Sprintf(" The line to fix is %s.", trace.Where(fix))
	}
	return text
}

// named returns the index of the header that a finding's sentence names, or -1.
func named(c inspect.Contents, f trace.Finding) int {
	bare := strings.NewReplacer("*", "", "(", "", ")", "").Replace
	whole := f.Name[:max(0, strings.LastIndex(f.Name, "["))]
	for _, scoped := range []bool{true, false} {
		for _, name := range []string{f.Name, whole} {
			if i := slices.IndexFunc(c.Headers, func(h inspect.Header) bool {
				return bare(h.Name) == bare(name) && (!scoped || h.Scope == f.Func)
			}); i >= 0 {
				return i
			}
		}
	}
	return -1
}

// withNamedFirst puts the header that a finding names right under its array, where both fit on a screen.
func withNamedFirst(c inspect.Contents, f trace.Finding) inspect.Contents {
	if i := named(c, f); i > 0 {
		c.Headers = slices.Concat(c.Headers[i:i+1], c.Headers[:i], c.Headers[i+1:])
	}
	return c
}

// aim points a frame at the row that a finding names, and at the changed cell nearest above it.
func aim(frame *doc.Frame, c inspect.Contents, f trace.Finding) {
	if i := named(c, f); i >= 0 {
		frame.Named = diagram.NameOf(frame.Scene, c.Headers[i])
	}
	for _, b := range frame.Scene.Boxes {
		if b.Bold && !b.InLegend && (frame.Focus.W == 0 || frame.Focus.Y < b.Y && b.Y < frame.Named.Y) {
			frame.Focus = b
		}
	}
}
