package profile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

const callersListed = 6

func site(r Result, s report.Site, charts bool) (d doc.Doc) {
	alive := ""
	if s.InUse.Bytes > 0 {
		alive = ", of which " + doc.ShortSize(s.InUse.Bytes) + " was still in use"
	}
	d.Say("At %v in %s, %s. Measured, that took %s%s.", s.Place, s.Function, what(s), cost(s.Cost), alive)
	if s.Sampled != nil {
		d.Say("That is estimated from %s. With 95%% confidence it is %s, in %s to %s allocations.", doc.Count(s.Sampled.Samples, "sample"),
			sizes(s.Sampled.Bytes), doc.Number(s.Sampled.Allocations.Low), doc.Number(s.Sampled.Allocations.High))
	}
	d.Add(doc.Block{Code: excerpt(s)})
	if staysInUse(s) {
		d.Say("If that much should not be in use, Footprint can show what keeps it. %s", keepers(s))
	}
	advise(&d, r, s)
	losses(&d, s)
	lines(&d, s)
	if s.Via.Grows() {
		ladder(&d, s, charts)
		starts(&d, s, charts)
	} else {
		blocks(&d, s)
	}
	callers(&d, s)
	return d
}

func what(s report.Site) string {
	elem := describe.Slice(s.Elem)
	switch {
	case s.Callee != "":
		return s.Callee + " allocates slices or strings"
	case (s.Via == report.Concat || s.Via == report.Conversion) && s.Elem.Size == 1:
		elem = "array of bytes"
	case s.Elem.Size > 0:
		elem += " (" + describe.Elem(s.Elem) + ")"
	}
	return fmt.Sprintf(does[s.Via], elem)
}

func excerpt(s report.Site) string {
	lines := doc.SourceLines(strings.Join(s.Excerpt.Lines, "\n"))
	width := len(fmt.Sprint(s.Excerpt.First + len(lines)))
	for i, line := range lines {
		mark := " "
		if slices.ContainsFunc(s.Lines, func(l report.Line) bool { return l.File == s.File && l.Line == s.Excerpt.First+i }) {
			mark = ">"
		}
		lines[i] = strings.TrimRight(fmt.Sprintf("%s %*d  %s", mark, width, s.Excerpt.First+i, doc.Cut(line, 140)), " ")
	}
	return strings.Join(lines, "\n")
}

func advise(d *doc.Doc, r Result, s report.Site) {
	switch a := s.Advice; {
	case s.Via == report.ReadAll:
		d.Say("%s", readAllAdvice)
	case a.Reason == report.CostsBytes:
		d.Say("%s %s says how many bytes an allocation is worth to you.", reasons[a.Reason].long, r.spell("--trade BYTES", "Trade(bytes)"))
	case a.Action == report.Leave:
		d.Say("%s", reasons[a.Reason].long)
	default:
		change(d, s)
	}
}

func change(d *doc.Doc, s report.Site) {
	a := s.Advice
	bounds := ""
	if a.Bytes != nil {
		bounds = " (" + sizes(*a.Bytes) + ")"
	}
	replaced := ""
	if a.Before != s.Cost {
		replaced = ", which counts in all else that the change replaces"
	}
	because := why[a.Action]
	if a.Past > 0 {
		because += fmt.Sprintf(" The change waits until a slice outgrows cap %d, so shorter ones pay nothing for it.", a.Past)
	}
	d.Say("Advice: %s. %s Simulated, it would take %s%s, in place of %s%s. At %v:",
		action(s), because, cost(a.Predicted), bounds, cost(a.Before), replaced, *a.At)
	d.Add(doc.Block{Code: strings.Join(doc.SourceLines(strings.Join(a.Code, "\n")), "\n")})
}

func lines(d *doc.Doc, s report.Site) {
	if len(s.Lines) > 1 {
		t := d.Table("line", "code", "allocations", "bytes")
		for _, l := range s.Lines {
			t.AddRow(l.String(), doc.Cut(l.Code, 60), doc.Number(l.Allocations), doc.ShortSize(l.Bytes))
		}
	}
	for _, l := range s.Lines {
		if l.Other.Allocations > 0 {
			d.Say("%v also takes %s for other things, which pprof counts in.", l.Place, cost(l.Other))
		}
	}
}

func callers(d *doc.Doc, s report.Site) {
	if len(s.Callers) == 0 {
		return
	}
	d.Add(doc.Block{Heading: "By caller"})
	t := d.Table("called from", "in", "allocations", "bytes", "thrown away", "largest block", "advice for that caller (simulated)")
	for _, c := range s.Callers[:min(len(s.Callers), callersListed)] {
		thrown, advice := cell{"–", "The profile does not tell."}, ""
		if c.Ladder.Unread == "" {
			thrown = size(c.ThrownAway)
		}
		if c.Advice != nil {
			advice = fmt.Sprintf("start at cap %s: %s", doc.Number(c.Advice.Cap), saving(c.Advice.Saves))
		}
		addRow(t, plain(c.String()), plain(c.Function), plain(doc.Number(c.Allocations)), size(c.Bytes), thrown, size(c.Ladder.Rungs[len(c.Ladder.Rungs)-1].Block), plain(advice))
	}
	if !slices.ContainsFunc(s.Callers, func(c report.Caller) bool { return c.Advice != nil }) {
		dropColumn(t, t.Head[len(t.Head)-1])
	}
}
