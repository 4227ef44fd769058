package trace

import (
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/internal/view/internal/diagram"
	"github.com/slicelab/slicelab/kernelext/inspect"
	"github.com/slicelab/slicelab/kernelext/trace"
	"github.com/slicelab/slicelab/sim"
)

const stillFrames = 6

var describeKind = map[string]string{
	"statement": "after %s", "call": "called at %s", "branch": "entering %s",
	"append": "after the append on %s", "paused": "paused at %s",
	"return": "about to return at %s", "end": "ending at %s", "panic": "panic at %s", "stopped": "stopped at %s",
}

func stepper(r Report) *doc.Stepper {
	printed := r.Output
	if r.Other != nil && r.Source == sim.Measured {
		printed = *r.Other
	}
	s := &doc.Stepper{Stdout: printed.Stdout, Stderr: printed.Stderr}
	contents := xslices.Map(r.Steps, func(s trace.Step) inspect.Contents { return s.Contents })
	for _, f := range slices.Backward(r.Findings) {
		if !r.HeldBack {
			contents[f.Step] = withNamedFirst(contents[f.Step], f)
		}
	}
	rows := list(s, r)
	compact := diagram.LayoutFor(contents...)
	for i, scene := range diagram.Pinned(contents, compact) {
		step := r.Steps[i]
		if r.HeldBack && step.Kind == "append" { // its caption would give the answer away
			step.Kind = "statement"
		}
		s.Frames = append(s.Frames, frame(r, step, scene))
		s.Frames[i].Line = rows[step.Place()]
	}
	// The stills are the last step and the findings, then the pauses of a race and the first reallocations.
	keys := []int{len(r.Steps) - 1}
	if !r.HeldBack {
		keys = append(keys, mark(s, r, rows)...)
	}
	for _, wanted := range []func(trace.Step) bool{func(s trace.Step) bool {
		return s.Kind == "paused"
	}, func(s trace.Step) bool { return s.Appends != nil }} {
		for i, step := range r.Steps {
			if wanted(step) {
				keys = append(keys, i)
			}
		}
	}
	for _, i := range keys[:min(len(keys), stillFrames)] {
		s.Frames[i].Still = diagram.Memory(contents[i], nil, compact.After(contents[:i]))
	}
	return s
}

func frame(r Report, step trace.Step, scene *doc.Scene) doc.Frame {
	f := doc.Frame{Lane: "main",
		Caption: step.Func + ", " + fmt.Sprintf(describeKind[step.Kind], trace.Where(step.Place())),
		Scene:   scene, Stdout: step.Stdout, Stderr: step.Stderr}
	if step.Goroutine > 0 {
		f.Lane = fmt.Sprint("goroutine ", step.Goroutine)
	}
	if step.Goroutine > 0 && (!r.Test || len(r.Goroutines) > 1) {
		f.Caption = f.Lane + ", in " + f.Caption
	} else if len(r.Goroutines) > 0 && !r.Test && step.Func != "main" {
		f.Caption = "main goroutine, in " + f.Caption
	}
	if step.Kind == "paused" {
		f.Notes = append(f.Notes,
			"This goroutine has read the header, and has not yet stored a new one. slicelab chose to pause it here, "+
				"as Go's scheduler may.")
	}
	if folded := doc.Count(step.Folded, "step"); step.Uncounted {
		f.Notes = append(f.Notes, "Many steps folded before this one.")
	} else if step.Folded > 0 {
		f.Notes = append(f.Notes, folded+" folded before this one.")
	}
	if step.Stale {
		f.Notes = append(f.Notes, "The slices are shown as they were last seen.")
	}
	f.Notes = append(f.Notes, xslices.Map(step.Appends, describeAppend)...)
	if step.Omitted > 0 {
		f.Notes = append(f.Notes, doc.Count(step.Omitted, "more slice")+" not shown.")
	}
	if step.Message != "" {
		f.Alerts = append(f.Alerts, step.Message)
	}
	return f
}

// mark puts each finding and note in its step, and returns the steps of the findings.
func mark(s *doc.Stepper, r Report, rows map[trace.Place]int) (steps []int) {
	for _, note := range r.Notes {
		f := &s.Frames[note.Step]
		f.Notes = append(f.Notes, fmt.Sprintf("Note, %s: %s", trace.Where(placeOf(note)), asNote(note)))
	}
	for _, found := range r.Findings {
		f := &s.Frames[found.Step]
		if f.Alerts == nil {
			f.Fix = rows[toFix(found)]
			aim(f, r.Steps[found.Step].Contents, found)
		}
		f.Alerts, steps = append(f.Alerts, alert(r, found)), append(steps, found.Step)
	}
	return steps
}

func describeAppend(a trace.Append) string {
	where := trace.Where(trace.Place{File: a.File, Line: a.Line})
	text := fmt.Sprintf("The append on %s took array %s, with cap %s", where, a.To, doc.Number(a.Cap))
	if a.From != "" {
		text = fmt.Sprintf("The append on %s outgrew array %s (cap %s) and copied it to %s (cap %s)",
			where, a.From, doc.Number(a.OldCap), a.To, doc.Number(a.Cap))
	}
	if a.Why != nil {
		text += ": " + describe.WhyCap(a.Why.Target.Rules(), a.Why.Step)
	}
	switch {
	case a.Affected:
		return text + ". Tracing may have changed this cap."
	case a.Modelled:
		return text + " (simulated)."
	}
	return text + "."
}
