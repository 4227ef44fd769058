package blame

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame"
)

// reasons says what goes wrong at each kind of site, given its slice.
var reasons = map[string]string{
	"shared-append":   "When %s has room, this append writes into its array, and another slice uses the same room.",
	"reused-buffer":   "%s is only lent: its owner writes to the same array again.",
	"in-place":        "This rearranges the array of %s in place, and another slice still reads it.",
	"written-through": "%s is not a copy: a write through one slice changes what the other holds.",
	"stored-slice":    "This keeps %s without copying it, and its array is written to afterwards.",
	"returned-slice":  "This returns %s without copying it, so the caller and this code share one array.",
	"changed-in-loop": "The loop goes on reading the array of %s while its body changes it.",
	"shallow-copy":    "Copying the struct copies only the header of %s, so both structs share its array.",
	"unclipped-piece": "The capacity of %s reaches past its end, so an append to it overwrites what follows.",
	"passed-slice":    "This passes %s without copying it, to code that keeps it or writes to it.",
}

func finding(d *doc.Doc, r blame.Result, f blame.Finding) {
	d.Add(doc.Block{Heading: heading(f)})
	d.Alert(reasons[f.Kind], doc.Cut(doc.OneLine(f.Slice), 60))
	d.Say("%s", symptom(r, f))
	d.Add(output(f.Tests[0]))
	d.Say("%s", proof(f))
	d.Add(doc.Block{Code: strings.ReplaceAll(f.Diff, "\r\n", "\n")})
	for _, other := range f.Also {
		d.Say("A cure at %s would also do: %s", where(other.Place), firstChange(other))
	}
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
	tests, verb := some(names(r, f.Tests)), f.Tests[0].Ended
	if f.Latent {
		return fmt.Sprintf("%s passed by luck. Go does not promise a capacity after an append, and once %s left more room, %s %s:",
			tests, appends(f.Spare), subject(r, f), verb)
	}
	if len(f.Tests) > 1 {
		return fmt.Sprintf("It fails %s. As written, %s %s:", tests, subject(r, f), verb)
	}
	return fmt.Sprintf("As written, %s %s:", tests, verb)
}

// subject names the test whose output is shown.
func subject(r blame.Result, f blame.Finding) string {
	if len(f.Tests) == 1 {
		return "it"
	}
	return name(r, f.Tests[0])
}

func appends(places []blame.Place) string {
	switch len(places) {
	case 0:
		return "the appends"
	case 1:
		return "the append at " + where(places[0])
	}
	return "the appends at " + some(xslices.Map(places, where))
}

func proof(f blame.Finding) string {
	change, test := "this change", "it"
	if len(f.With) > 0 {
		change += " and the one at " + some(xslices.Map(f.With, where))
	}
	if f.Latent {
		change = "the same room and " + change
	}
	if len(f.Tests) > 1 {
		test = "each"
	}
	return fmt.Sprintf("With %s, %s passed %d times in %[3]d; without the change, never:", change, test, f.Rounds)
}

// firstChange returns the line that a cure adds or changes.
func firstChange(s blame.Site) string {
	for line := range strings.SplitSeq(s.Cured, "\n") {
		if !strings.Contains("\n"+s.Code+"\n", "\n"+line+"\n") {
			return strings.TrimSpace(line)
		}
	}
	return s.Cured
}
