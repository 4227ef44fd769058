package view

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/kernelext/inspect"
	"github.com/slicelab/slicelab/kernelext/trace"
	"github.com/slicelab/slicelab/sim"
)

const (
	stillFrames = 6
	outputShown = 8 << 10
)

func sourceLines(code string) []string {
	return strings.Split(strings.ReplaceAll(strings.TrimRight(code, " \t\n"), "\t", "    "), "\n")
}

func traceDoc(r trace.Result) Doc {
	d := Doc{Title: fmt.Sprintf("Trace: %s, %s", count(int64(len(r.Steps)), "step"), count(int64(len(r.Findings)), "finding")), Label: label(r.Source, r.Target)}
	d.record("step", "line", "kind", "func", "name", "scope", "array", "offset", "len", "cap")
	if r.Other != nil && r.Source == sim.Measured {
		d.alert("The traced run printed something else than the untraced program, so its steps may differ too. " +
			"Time, randomness, map order and counts of allocations do that, and so can tracing. The real output:")
		d.output(r.Output)
	}
	if r.Stopped != "" {
		d.alert("The program was stopped: %s. The steps so far are shown.", r.Stopped)
	}
	for _, f := range r.Findings {
		d.alert("%s, line %d (step %d): %s %s", f.Kind, f.Line, f.Step+1, f.Message, f.Cure)
	}
	for _, notice := range r.Notices {
		d.say("%s", notice)
	}
	for i, s := range r.Steps {
		for _, h := range s.Headers {
			d.record(i+1, s.Line, s.Kind, s.Func, h.Name, h.Scope, h.Array, h.Offset, h.Len, h.Cap)
		}
	}
	if len(r.Steps) > 0 {
		d.add(Block{Stepper: stepper(r)})
	}
	if r.Other == nil || r.Source == sim.Simulated {
		d.add(Block{Heading: "Output"})
		d.output(r.Output)
	}
	if r.Other != nil && r.Source == sim.Simulated {
		d.add(Block{Heading: "On this machine the program prints something else (measured)"})
		d.output(*r.Other)
	}
	return d
}

func (d *Doc) output(o trace.Output) {
	text := o.Stdout + o.Stderr
	if len(text) > outputShown {
		text = strings.ToValidUTF8(fmt.Sprintf("%s\n… %s left out …\n%s", text[:outputShown/2], size(int64(len(text)-outputShown)), text[len(text)-outputShown/2:]), "")
	}
	if o.Panic != "" {
		text += o.Panic
	} else if o.Exit > 0 {
		text += fmt.Sprintf("(exit status %d)", o.Exit)
	}
	if text == "" {
		text = "(nothing)"
	}
	d.add(Block{Code: text})
}

var describeKind = map[string]string{
	"statement": "after line %d", "call": "called at line %d", "branch": "entering line %d", "return": "about to return at line %d",
	"end": "ending at line %d", "panic": "panic at line %d", "stopped": "stopped at line %d",
}

func stepper(r trace.Result) *Stepper {
	printed := r.Output
	if r.Other != nil && r.Source == sim.Measured {
		printed = *r.Other
	}
	s := &Stepper{Lines: sourceLines(r.Code), Stdout: printed.Stdout, Stderr: printed.Stderr}
	contents := mapped(r.Steps, func(s trace.Step) inspect.Contents { return s.Contents })
	compact := layoutFor(contents...)
	pinned := pinnedScenes(contents, compact)
	for i, step := range r.Steps {
		f := Frame{Line: step.Line, Caption: step.Func + ", " + fmt.Sprintf(describeKind[step.Kind], step.Line),
			Scene: pinned[i], Stdout: step.Stdout, Stderr: step.Stderr}
		if step.Folded > 0 {
			f.Notes = append(f.Notes, count(step.Folded, "step")+" folded before this one.")
		}
		f.Notes = append(f.Notes, mapped(step.Appends, describeAppend)...)
		if step.Omitted > 0 {
			f.Notes = append(f.Notes, count(int64(step.Omitted), "more slice")+" not shown.")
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
		s.Frames[i].Still = memoryScene(contents[i], nil, compact)
	}
	return s
}

func describeAppend(a trace.Append) string {
	text := fmt.Sprintf("The append on line %d took array %s, with cap %s", a.Line, a.To, Number(a.Cap))
	if a.From != "" {
		text = fmt.Sprintf("The append on line %d outgrew array %s (cap %s) and copied it to %s (cap %s)", a.Line, a.From, Number(a.OldCap), a.To, Number(a.Cap))
	}
	if a.Why != nil {
		text += ": " + whyCap(a.Why.Target, a.Why.Step)
	}
	switch {
	case a.Affected:
		return text + ". Tracing may have changed this cap."
	case a.Modelled:
		return text + " (simulated)."
	}
	return text + "."
}

func compiledDoc(c trace.Compilation) Doc {
	d := Doc{Title: "What the compiler did", Label: label(c.Source, c.Target, "go build -gcflags='-m -S'")}
	d.record("line", "code", "verdicts", "calls")
	t := d.table("line", "source", "escape analysis", "runtime calls")
	t.Code = true
	var assembly Doc
	for _, l := range c.Lines {
		code, verdicts, calls := sourceLines(l.Code)[0], strings.Join(l.Verdicts, "; "), strings.Join(l.Calls, ", ")
		d.record(l.Line, l.Code, verdicts, calls)
		t.markedRow(calls != "", Number(int64(l.Line)), code, verdicts, calls)
		if l.Assembly != nil {
			assembly.add(Block{Code: fmt.Sprintf("// %d: %s\n%s", l.Line, strings.TrimSpace(code), strings.Join(l.Assembly, "\n"))})
		}
	}
	d.say("A call is listed if it is in the line's code. It may not run: append calls growslice only when the slice is full.")
	d.add(Block{Fold: &Fold{Summary: "The assembly, line by line", Blocks: assembly.Blocks, PageOnly: true}})
	return d
}

// Highlight returns the first still frame that raises an alert, or else the last.
func (s *Stepper) Highlight() Frame {
	for _, f := range s.Frames {
		if f.Still != nil && f.Alerts != nil {
			return f
		}
	}
	return s.Frames[len(s.Frames)-1]
}
