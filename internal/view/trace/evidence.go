package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/trace"
)

const (
	linesCompared = 6
	linesListed   = 12 // by their numbers
	lineColumns   = 100
)

// findings says what was found and on what evidence, or else what was looked for.
func findings(r Report) []doc.Block {
	var d doc.Doc
	compareWithExpected(&d, r)
	for _, f := range r.Findings {
		d.Alert("%s, %s: %s %s%s", f.Kind, place(f), f.Message, f.Cure, proof(r, f))
		addEvidence(&d, r, f)
	}
	for _, note := range r.Notes {
		d.Say("Note, %s: %s", place(note), asNote(note))
		if len(note.Trials) > 0 && note.Trials[0].Outcome != "same" {
			addEvidence(&d, r, note)
		}
	}
	if r.Runs == 0 { // a result from before they were counted
		return d.Blocks
	}
	if len(r.Findings) > 0 {
		d.Say("%s", runs(r))
		return d.Blocks
	}
	if endedEarly(r) != nil || notExamined(r) != nil {
		d.Say("No finding in what was examined, which is not the whole program. %s", runs(r))
	} else {
		d.Say("No finding. %s", runs(r))
	}
	if r.Notes != nil && r.Expected == nil && !r.Test {
		d.Say(
			"If the output is wrong, end the program with a comment \"// Output:\" and the right one. " +
				"A fix that gives it is then a finding.",
		)
	}
	sought := xslices.Map(r.Checked, func(kind string) string { return bug.Named(kind).Summary })
	d.Add(doc.Block{Fold: &doc.Fold{Summary: "What was looked for", PageOnly: true,
		Blocks: []doc.Block{{Text: "In this one run: " + strings.Join(sought, "; ") + "."}}}})
	return d.Blocks
}

// compareWithExpected says whether the program printed what its last comment expects, unless a fix has that to say.
func compareWithExpected(d *doc.Doc, r Report) {
	switch isProven := len(r.Findings) > 0 && r.Findings[0].Proven; {
	case isProven:
	case r.Difference != nil:
		d.Alert("The program does not print what its Output comment expects, and no fix that was tried makes it. "+
			"Line %d is the first that differs.",
			r.Difference.Line)
		line := func(text string) string { return cmp.Or(text, "(nothing)") }
		want, got := differingLines(line(r.Difference.Want), line(r.Difference.Got))
		d.Add(doc.Block{Code: "expected: " + want[0] + "\nprinted:  " + got[0]})
	case r.Expected != nil:
		d.Say("The program prints what its Output comment expects.")
	case r.Test && r.Exit > 0 && r.Runs > 2:
		d.Say("No fix that was tried makes the test pass.")
	}
}

func proof(r Report, f trace.Finding) string {
	switch {
	case !f.Proven:
		return ""
	case r.Test:
		return " With this fix, the test passes."
	}
	return " With this fix, the program prints the expected output."
}

func addEvidence(d *doc.Doc, r Report, f trace.Finding) {
	if f.Trials != nil {
		d.Add(doc.Block{Code: evidence(r, f.Trials), IsDiff: true})
	}
}

func evidence(r Report, trials []trace.Trial) string {
	var b strings.Builder
	for i, t := range trials {
		if i > 0 {
			b.WriteString("or ")
		}
		b.WriteString(trace.Where(trace.Place{File: t.File, Line: t.Line}) + "\n")
		written, cured := doc.SourceLines(t.Written), doc.SourceLines(t.Cured)
		for _, line := range written {
			if !slices.Contains(cured, line) {
				b.WriteString("- " + line + "\n")
			}
		}
		for _, line := range cured {
			b.WriteString(map[bool]string{true: "  ", false: "+ "}[slices.Contains(written, line)] + line + "\n")
		}
	}
	written, cured := differingLines(outputText(*cmp.Or(trials[0].OnOneProcessor, &r.Output)),
		outputText(trials[0].Output))
	if trials[0].OnOneProcessor != nil {
		b.WriteString("\nwith GOMAXPROCS=1, so that each goroutine runs on until it waits")
	}
	if heap := trials[0].Heap; heap != nil {
		written, cured = []string{live(heap.Written)}, []string{live(heap.Cured)}
		if heap.Freed > 0 {
			cured[0] += ", so the fix frees " + doc.ShortSize(heap.Freed)
		}
	}
	const indent = "\n            "
	return b.String() + "\nas written: " + strings.Join(written, indent) + "\nas fixed:   " + strings.Join(cured,
		indent)
}

func live(mebibytes int) string {
	if mebibytes == 0 {
		return "under 1 MiB live after a collection"
	}
	return doc.Number(mebibytes) + " MiB live after a collection"
}

// differingLines returns the start of where two outputs differ.
func differingLines(written, cured string) (_, _ []string) {
	a, b := strings.Split(strings.TrimRight(written, "\n"), "\n"), strings.Split(strings.TrimRight(cured, "\n"), "\n")
	if len(a) == len(b) { // line for line
		for i := len(a) - 1; i >= 0 && len(a) > 1; i-- {
			if a[i] == b[i] {
				a, b = slices.Delete(a, i, i+1), slices.Delete(b, i, i+1)
			}
		}
	}
	for len(a) > 1 && len(b) > 1 && max(len(a), len(b)) > linesCompared && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	from := 0 // of a long first line, the part that differs
	for first, second := []rune(a[0]), []rune(b[0]); from < min(len(first), len(second)) &&
		first[from] == second[from]; {
		from++
	}
	if a[0] == b[0] || from < lineColumns*2/3 {
		from = 0
	}
	return excerpt(a, max(0, from-lineColumns/4)), excerpt(b, max(0, from-lineColumns/4))
}

func excerpt(lines []string, from int) []string {
	if from > 0 {
		lines[0] = "…" + string([]rune(lines[0])[from:])
	}
	if len(lines) > linesCompared {
		lines = append(lines[:linesCompared], "…")
	}
	return xslices.Map(lines, func(line string) string { return doc.Cut(line, lineColumns) })
}

var whyUntried = map[string]string{
	"off": "fixes are turned off", "silent": "the program prints nothing to compare",
	"stopped": "the program was stopped",
	"replay":  "the replay and this machine print different things", "limit": "a limit on fixes was met",
	"build": "slicelab wrote a fix that does not compile, which is its own fault",
}

func runs(r Report) string {
	text := "The program ran twice: plain and traced."
	if r.Runs > 2 {
		more := cmp.Or(map[int]string{1: "once", 2: "twice"}[r.Runs-2], fmt.Sprint(r.Runs-2, " times"))
		text = fmt.Sprintf("The program ran %d times: plain, traced, and %s to try fixes.", r.Runs, more)
	}
	if r.Cleared != nil {
		text += fmt.Sprintf(" A fix changed nothing on %s.", lineList(r.Cleared, r.ClearedAt))
	}
	if r.Untried != nil {
		text += fmt.Sprintf(" Only a fix could judge %s, but %s.",
			lineList(r.Untried, r.UntriedAt), whyUntried[r.Skipped])
	}
	return text
}

func lineList(lines []int, withFiles []trace.Place) string {
	if len(lines) > linesListed {
		return doc.Count(len(lines), "line")
	}
	if withFiles != nil {
		return doc.List(xslices.Map(withFiles, trace.Where))
	}
	if len(lines) == 1 {
		return "line " + strconv.Itoa(lines[0])
	}
	return "lines " + doc.List(xslices.Map(lines, strconv.Itoa))
}
