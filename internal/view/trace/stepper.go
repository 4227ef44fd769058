package trace

import (
	"cmp"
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
	"statement": "after line %d", "call": "called at line %d", "branch": "entering line %d", "append": "after the append on line %d",
	"return": "about to return at line %d", "end": "ending at line %d", "panic": "panic at line %d", "stopped": "stopped at line %d",
}

func stepper(r Report) *doc.Stepper {
	printed := r.Output
	if r.Other != nil && r.Source == sim.Measured {
		printed = *r.Other
	}
	s := &doc.Stepper{Lines: doc.SourceLines(r.Code), Stdout: printed.Stdout, Stderr: printed.Stderr}
	contents := xslices.Map(r.Steps, func(s trace.Step) inspect.Contents { return s.Contents })
	compact := diagram.LayoutFor(contents...)
	for i, scene := range diagram.Pinned(contents, compact) {
		step := r.Steps[i]
		if r.HeldBack && step.Kind == "append" { // its caption would give the answer away
			step.Kind = "statement"
		}
		s.Frames = append(s.Frames, frame(step, scene))
	}
	// The stills are the last step and the findings, then the first reallocations.
	keys := []int{len(r.Steps) - 1}
	if !r.HeldBack {
		keys = append(keys, mark(s, r)...)
	}
	for i, step := range r.Steps {
		if len(step.Appends) > 0 {
			keys = append(keys, i)
		}
	}
	for _, i := range keys[:min(len(keys), stillFrames)] {
		s.Frames[i].Still = diagram.Memory(contents[i], nil, compact)
	}
	return s
}

func frame(step trace.Step, scene *doc.Scene) doc.Frame {
	f := doc.Frame{Line: step.Line, Caption: step.Func + ", " + fmt.Sprintf(describeKind[step.Kind], step.Line),
		Scene: scene, Stdout: step.Stdout, Stderr: step.Stderr}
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
		f.Notes = append(f.Notes, doc.Count(int64(step.Omitted), "more slice")+" not shown.")
	}
	if step.Message != "" {
		f.Alerts = append(f.Alerts, step.Message)
	}
	return f
}

// mark puts each finding and note in its step, and returns the steps of the findings.
// A step with a finding points at the finding's line, which may have run earlier.
func mark(s *doc.Stepper, r Report) (steps []int) {
	for _, note := range r.Notes {
		s.Frames[note.Step].Notes = append(s.Frames[note.Step].Notes, asNote(note))
	}
	for _, found := range r.Findings {
		f := &s.Frames[found.Step]
		if f.Alerts == nil {
			f.Line, f.Focus = found.Line, focus(f.Scene, found)
		}
		f.Alerts = append(f.Alerts, fmt.Sprintf("%s, line %d: %s", found.Kind, found.Line, found.Message))
		steps = append(steps, found.Step)
	}
	return steps
}

// focus is the first changed cell, or else the row of the slice that a finding names.
func focus(scene *doc.Scene, f trace.Finding) doc.Box {
	if i := slices.IndexFunc(scene.Boxes, func(b doc.Box) bool { return b.Bold }); i >= 0 {
		return scene.Boxes[i]
	}
	for _, l := range scene.Labels {
		if cmp.Or(l.Full, l.Text) == f.Name {
			return doc.Box{X: l.Left(), Y: l.Y - l.Size, W: doc.TextWidth(l.Text, l.Size), H: l.Size}
		}
	}
	return doc.Box{}
}

func describeAppend(a trace.Append) string {
	text := fmt.Sprintf("The append on line %d took array %s, with cap %s", a.Line, a.To, doc.Number(a.Cap))
	if a.From != "" {
		text = fmt.Sprintf("The append on line %d outgrew array %s (cap %s) and copied it to %s (cap %s)", a.Line, a.From, doc.Number(a.OldCap), a.To, doc.Number(a.Cap))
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
