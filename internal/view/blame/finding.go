package blame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame"
)

func finding(d *doc.Doc, r blame.Result, f blame.Finding) {
	d.Add(doc.Block{Heading: heading(f)})
	d.Alert("%s", reason(f))
	d.Say("%s", symptom(r, f))
	if f.Tests[0].Ended != passed {
		d.Add(output(f.Tests[0]))
	}
	if f.Array != nil {
		picture(d, f)
	}
	d.Say("%s", proof(f))
	d.Add(doc.Block{Code: strings.ReplaceAll(f.Diff, "\r\n", "\n"), IsDiff: true})
	if f.Kind == string(cure.Append) {
		d.Say("With the clip, this append copies all of %s every time. "+
			"To build a slice of n elements through it then copies about n²/2 of them.", sliceName(f))
	} else if f.Freedom == "range" {
		d.Say(byIndex)
	}
	if len(f.Outdated) > 0 {
		d.Say("The expected output of %s has this bug in it, and must change with the fix.", some(f.Outdated))
	}
	for _, other := range f.Also {
		d.Say("A fix at %s would also do: %s", where(other.Place), firstChange(other))
	}
}

const byIndex = "If the loop deletes by its index, a clone is not enough: use slices.DeleteFunc."

const passed = "passed"

func sliceName(f blame.Finding) string { return doc.Cut(doc.OneLine(f.Slice), 60) }

func reason(f blame.Finding) string {
	return fmt.Sprintf(bug.Named(f.Kind).Sites[f.Kind], sliceName(f))
}

// freedoms says what the caller did, and what came of it, given the function that it called.
var freedoms = map[string]string{
	"room": "But a caller may give %s the first part of a longer slice. " +
		"That was tried, and the rest of the caller's slice changed",
	"argument": "But a caller may go on using the slice that it gave to %s, and that slice changed",
	"reuse":    "But a caller may use its buffer again as soon as %s returns. That was tried, by filling it with #",
	"pool": "But once %s is done with a buffer, its pool or reader may use it again. " +
		"That was tried, by filling it with #",
	"piece": "But a caller may append to a slice that it got from %s, and that would write over another",
	"child": "But a caller may call %s twice on one parent. " +
		"The first child lies in the parent's room, where the second would go too",
	"result": "But a caller may keep the slice that it got from %s, and a later call wrote over it",
	"stored": "But a slice that was stored was then overwritten through another. It can still be read after %s returns",
	"range": "But in %s an element was deleted while the loop went on. " +
		"Unless it is the last one, the loop then skips an element and reads a stale one",
	"meeting": "But its goroutines may run %s at the same moment. " +
		"One was paused after its append, and another wrote the same cell",
}

func heading(f blame.Finding) string {
	text := where(f.Place) + ": " + f.Kind
	if f.Latent {
		text += ", latent"
	}
	if f.Func != "" {
		text += " (func " + f.Func + ")"
	}
	return text
}

func symptom(r blame.Result, f blame.Finding) string {
	tests, ended := some(names(r, f.Tests)), f.Tests[0].Ended
	shown := name(r, f.Tests[0]) + " " + ended + ":" // its output follows
	switch {
	case f.Freedom != "":
		text := fmt.Sprintf(freedoms[f.Freedom]+".", cmp.Or(f.Entry, "this code"))
		if !f.Latent {
			return fmt.Sprintf("As written, %s fails now and then. %s Before that, %s", tests,
				strings.Replace(text, "But its", "Its", 1), shown)
		} else if ended != passed {
			text += " Then " + shown
		}
		return fmt.Sprintf("As written, %s passed. %s", tests, text)
	case slices.Contains(f.Outdated, f.Tests[0].Name):
		return fmt.Sprintf(
			"%s passes only because it expects the bug. Once %s left more room, it printed something else:",
			tests,
			appends(f.Spare),
		)
	case f.Latent:
		return fmt.Sprintf("%s passed by luck. Go does not promise a capacity after an append, "+
			"and once %s left more room, %s",
			tests, appends(f.Spare), shown)
	case len(f.Tests) > 1:
		return fmt.Sprintf("It fails %s. As written, %s", tests, shown)
	}
	return "As written, " + shown
}

func appends(places []blame.Place) string {
	if len(places) == 1 {
		return "the append at " + where(places[0])
	}
	return strings.TrimSuffix("the appends at "+some(xslices.Map(places, where)), " at ")
}

func proof(f blame.Finding) string {
	change, outcome := "this change", f.Tests[0].Name+" passed"
	if len(f.With) > 0 {
		change += " and the one at " + some(xslices.Map(f.With, where))
	}
	if f.Freedom != "" {
		change = "the same caller and " + change
	} else if f.Latent {
		change = "the same room and " + change
	}
	switch {
	case f.Odds > 0:
		return fmt.Sprintf("With %s, %s %d times in %[3]d; without the change, it failed %d times in %[3]d. "+
			"Luck does that less than once in %[5]s tries:",
			change, outcome, f.Rounds, f.Failures, doc.Number(f.Odds))
	case f.Tests[0].Ended == passed || f.Freedom == "meeting":
		outcome = "the harm was gone"
	case slices.Contains(f.Outdated, f.Tests[0].Name):
		outcome = f.Tests[0].Name + " printed what it prints without the room"
	}
	return fmt.Sprintf("With %s, %s %d times in %[3]d; without the change, never:", change, outcome, f.Rounds)
}

// firstChange returns the line that a fix adds or changes.
func firstChange(s blame.Site) string {
	for line := range strings.SplitSeq(s.Cured, "\n") {
		if !strings.Contains("\n"+s.Code+"\n", "\n"+line+"\n") {
			return strings.TrimSpace(line)
		}
	}
	return s.Cured
}
