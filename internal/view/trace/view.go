package trace

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/kernelext/trace"
	"github.com/slicelab/slicelab/sim"
)

const outputShown = 8 << 10

func document(r Report) doc.Doc {
	d := doc.Doc{Title: heading(r), Label: describe.Label(r.Source, r.Target)}
	record(&d, r)
	announce(&d, r)
	describe.Reached(&d, r.Reached)
	if !r.HeldBack {
		d.Add(findings(r)...)
	}
	for _, notice := range r.Notices {
		d.Say("%s", notice)
	}
	if r.UnfollowedCode != nil {
		d.Say("Not followed: %s. A trace of a folder follows every package of its module, but no file that uses cgo.",
			doc.Cut(doc.List(r.UnfollowedCode), 3*lineColumns))
	}
	if len(r.Steps) > 0 {
		d.Add(doc.Block{Stepper: stepper(r)})
	}
	if r.Other != nil && r.Source == sim.Measured && r.ForcedRace {
		d.Add(doc.Block{Heading: "Output with the schedule that slicelab chose"},
			output(*r.Other), doc.Block{Heading: "Output of the untraced run"}, output(r.Output))
	}
	if r.Other == nil || r.Source == sim.Simulated {
		d.Add(doc.Block{Heading: "Output"}, output(r.Output))
	}
	if r.Other != nil && r.Source == sim.Simulated {
		d.Add(doc.Block{Heading: "On this machine the program prints something else (measured)"}, output(*r.Other))
	}
	if r.HeldBack {
		d.Add(doc.Block{Fold: &doc.Fold{Summary: "Is there a bug, and on which line? Decide, then open this",
			Blocks: findings(r), PageOnly: true}})
	}
	return d
}

// record has columns for the file and the goroutine only if there is more than one.
func record(d *doc.Doc, r Report) {
	columns := 10
	if r.File != "" || r.Goroutines != nil {
		columns += 2
	}
	d.Record([]any{"step", "line", "kind", "func", "name", "scope",
		"array", "offset", "len", "cap", "file", "goroutine"}[:columns]...)
	for i, s := range r.Steps {
		for _, h := range s.Headers {
			d.Record([]any{i + 1, s.Line, s.Kind, s.Func, h.Name, h.Scope,
				h.Array, h.Offset, h.Len, h.Cap, s.File, s.Goroutine}[:columns]...)
		}
	}
}

// announce says first whatever kept the program from running plainly to its end.
func announce(d *doc.Doc, r Report) {
	if at := (trace.Place{File: r.PanicFile, Line: r.PanicLine}); r.Panic != "" && codeAt(r, at) != "" {
		d.Alert("The program crashed on %s, in %s: %s", trace.Where(at), codeAt(r, at), doc.Cut(r.Panic, 4*lineColumns))
	} else if r.Panic != "" {
		d.Alert("The program crashed: %s", doc.Cut(r.Panic, 4*lineColumns))
	}
	if r.Stopped != "" {
		d.Alert(stops[r.StoppedRun], r.Stopped)
	}
	if r.StoppedIn.Line > 0 {
		d.Say("It was in the loop on %s: %s", trace.Where(r.StoppedIn), codeAt(r, r.StoppedIn))
	}
	if r.ForcedRace && !r.HeldBack {
		d.Say("slicelab chose the schedule of these steps: it paused one goroutine at an append until another came. " +
			"Go allows that schedule, though a run may seldom take it.")
	}
	if r.Other != nil && r.Source == sim.Measured && !r.ForcedRace {
		d.Alert("The traced run printed something other than the untraced program, so its steps may differ too. " +
			"Time, randomness, the order of maps and goroutines, and counts of allocations do that, " +
			"and so can tracing. The real output:")
		d.Add(output(r.Output))
	}
}

func output(o trace.Output) doc.Block {
	text := outputText(o)
	if len(text) > outputShown {
		text = strings.ToValidUTF8(fmt.Sprintf("%s\n… %s left out …\n%s", text[:outputShown/2],
			doc.Size(int64(len(text)-outputShown)), text[len(text)-outputShown/2:]), "")
	}
	return doc.Block{Code: text}
}

func outputText(o trace.Output) string {
	text := o.Stdout + o.Stderr + o.Panic
	if o.Panic == "" && o.Exit > 0 {
		text += fmt.Sprintf("(exit status %d)", o.Exit)
	}
	if text == "" {
		return "(nothing)"
	}
	return text
}

var stops = map[string]string{
	"":         "The program was stopped: %s. The steps so far are shown.",
	"both":     "Both runs were stopped, the untraced and the traced: %s. The steps so far are shown.",
	"untraced": "The untraced run was stopped: %s. The traced run came to its end.",
	"traced":   "The traced run was stopped: %s. The steps so far are shown. The untraced run came to its end.",
}
