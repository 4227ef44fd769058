package trace

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/lists"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/internal/view/internal/diagram"
	"github.com/slicelab/slicelab/kernelext/inspect"
	"github.com/slicelab/slicelab/kernelext/trace"
	"github.com/slicelab/slicelab/sim"
)

const (
	stillFrames = 6
	outputShown = 8 << 10
)

func document(r trace.Result) doc.Doc {
	d := doc.Doc{Title: fmt.Sprintf("Trace: %s, %s", doc.Count(int64(len(r.Steps)), "step"), doc.Count(int64(len(r.Findings)), "finding")), Label: describe.Label(r.Source, r.Target)}
	d.Record("step", "line", "kind", "func", "name", "scope", "array", "offset", "len", "cap")
	if r.Other != nil && r.Source == sim.Measured {
		d.Alert("The traced run printed something else than the untraced program, so its steps may differ too. " +
			"Time, randomness, map order and counts of allocations do that, and so can tracing. The real output:")
		output(&d, r.Output)
	}
	if r.Stopped != "" {
		d.Alert("The program was stopped: %s. The steps so far are shown.", r.Stopped)
	}
	for _, f := range r.Findings {
		d.Alert("%s, line %d (step %d): %s %s", f.Kind, f.Line, f.Step+1, f.Message, f.Cure)
	}
	for _, notice := range r.Notices {
		d.Say("%s", notice)
	}
	for i, s := range r.Steps {
		for _, h := range s.Headers {
			d.Record(i+1, s.Line, s.Kind, s.Func, h.Name, h.Scope, h.Array, h.Offset, h.Len, h.Cap)
		}
	}
	if len(r.Steps) > 0 {
		d.Add(doc.Block{Stepper: stepper(r)})
	}
	if r.Other == nil || r.Source == sim.Simulated {
		d.Add(doc.Block{Heading: "Output"})
		output(&d, r.Output)
	}
	if r.Other != nil && r.Source == sim.Simulated {
		d.Add(doc.Block{Heading: "On this machine the program prints something else (measured)"})
		output(&d, *r.Other)
	}
	return d
}

func output(d *doc.Doc, o trace.Output) {
	text := o.Stdout + o.Stderr
	if len(text) > outputShown {
		text = strings.ToValidUTF8(fmt.Sprintf("%s\n… %s left out …\n%s", text[:outputShown/2], doc.Size(int64(len(text)-outputShown)), text[len(text)-outputShown/2:]), "")
	}
	if o.Panic != "" {
		text += o.Panic
	} else if o.Exit > 0 {
		text += fmt.Sprintf("(exit status %d)", o.Exit)
	}
	if text == "" {
		text = "(nothing)"
	}
	d.Add(doc.Block{Code: text})
}

var describeKind = map[string]string{
	"statement": "after line %d", "call": "called at line %d", "branch": "entering line %d", "return": "about to return at line %d",
	"end": "ending at line %d", "panic": "panic at line %d", "stopped": "stopped at line %d",
}

func stepper(r trace.Result) *doc.Stepper {
	printed := r.Output
	if r.Other != nil && r.Source == sim.Measured {
		printed = *r.Other
	}
	s := &doc.Stepper{Lines: doc.SourceLines(r.Code), Stdout: printed.Stdout, Stderr: printed.Stderr}
	contents := lists.Map(r.Steps, func(s trace.Step) inspect.Contents { return s.Contents })
	compact := diagram.LayoutFor(contents...)
	pinned := diagram.Pinned(contents, compact)
	for i, step := range r.Steps {
		f := doc.Frame{Line: step.Line, Caption: step.Func + ", " + fmt.Sprintf(describeKind[step.Kind], step.Line),
			Scene: pinned[i], Stdout: step.Stdout, Stderr: step.Stderr}
		if step.Folded > 0 {
			f.Notes = append(f.Notes, doc.Count(step.Folded, "step")+" folded before this one.")
		}
		f.Notes = append(f.Notes, lists.Map(step.Appends, describeAppend)...)
		if step.Omitted > 0 {
			f.Notes = append(f.Notes, doc.Count(int64(step.Omitted), "more slice")+" not shown.")
		}
		if step.Message != "" {
			f.Alerts = append(f.Alerts, step.Message)
		}
		s.Frames = append(s.Frames, f)
	}
	// The stills are the findings and the last step, then the first reallocations.
	keys := []int{len(r.Steps) - 1}
	for _, f := range r.Findings {
		s.Frames[f.Step].Alerts = append(s.Frames[f.Step].Alerts, f.Kind+": "+f.Message)
		keys = append(keys, f.Step)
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
