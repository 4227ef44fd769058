package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

const (
	rungsListed   = 14
	callersListed = 6
)

func site(s report.Site) (d doc.Doc) {
	elem := describe.Slice(s.Elem)
	if s.Elem.Size > 0 {
		elem += " (" + describe.Elem(s.Elem) + ")"
	}
	d.Say("At %v in %s, a %s grows %s. Measured, that took %s.", s.Place, s.Function, elem, growers[s.Via], cost(s.Cost))
	if s.Sampled != nil {
		d.Say("That is estimated from %s. With 95%% confidence it is %s, in %s to %s allocations.", doc.Count(s.Sampled.Samples, "sample"),
			sizes(s.Sampled.Bytes), doc.Number(s.Sampled.Allocations.Low), doc.Number(s.Sampled.Allocations.High))
	}
	d.Add(doc.Block{Code: excerpt(s)})
	advise(&d, s)
	lines(&d, s)
	ladder(&d, s)
	starts(&d, s)
	callers(&d, s)
	return d
}

func excerpt(s report.Site) string {
	lines := doc.SourceLines(strings.Join(s.Excerpt.Lines, "\n"))
	width := len(fmt.Sprint(s.Excerpt.First + len(lines)))
	for i, line := range lines {
		mark := " "
		for _, l := range s.Lines {
			if l.File == s.File && l.Line == s.Excerpt.First+i {
				mark = ">"
			}
		}
		lines[i] = strings.TrimRight(fmt.Sprintf("%s %*d  %s", mark, width, s.Excerpt.First+i, doc.Cut(line, 140)), " ")
	}
	return strings.Join(lines, "\n")
}

func advise(d *doc.Doc, s report.Site) {
	a := s.Advice
	if a.Reason == report.Covered {
		d.Say("%s", reasons[a.Reason].long)
		return
	}
	if a.Action == report.Leave {
		d.Say("Leave it. %s", reasons[a.Reason].long)
		return
	}
	bounds := ""
	if a.Bytes != nil {
		bounds = " (" + sizes(*a.Bytes) + ")"
	}
	replaced := ""
	if a.Before != s.Cost {
		replaced = ", which counts in all else that the change replaces"
	}
	d.Say("Advice: %s. %s Simulated, it would take %s%s, in place of %s%s. At %v:",
		action(s), why[a.Action], cost(a.Predicted), bounds, cost(a.Before), replaced, *a.At)
	d.Add(doc.Block{Code: strings.Join(doc.SourceLines(strings.Join(a.Code, "\n")), "\n")})
}

func lines(d *doc.Doc, s report.Site) {
	if len(s.Lines) > 1 {
		t := d.Table("line", "code", "allocations", "bytes")
		for _, l := range s.Lines {
			t.AddRow(l.String(), doc.Cut(l.Code, 60), doc.Number(l.Allocations), doc.Size(l.Bytes))
		}
	}
	for _, l := range s.Lines {
		if l.Other.Allocations > 0 {
			d.Say("%v also takes %s for other things, which pprof counts in.", l.Place, cost(l.Other))
		}
	}
}

func ladder(d *doc.Doc, s report.Site) {
	read := s.Ladder.Unread == ""
	head := []string{"block", "cap", "allocations"}
	if slices.ContainsFunc(s.Ladder.Rungs, func(r report.Rung) bool { return r.Sampled != nil }) {
		head = append(head, "samples", "95% interval")
	}
	if read {
		d.Add(doc.Block{Heading: "Where " + doc.Count(s.Ladder.Slices, "slice") + " ended"})
		d.Say("Kept, in last blocks: %s. Thrown away, in blocks that were outgrown: %s.", doc.Size(s.Kept), doc.Size(s.ThrownAway))
		d.Add(doc.Block{Chart: ladderChart(s)})
		head = append(head, "slices that ended here")
	} else {
		d.Say("Its ladder cannot be read: %s. These are its blocks.", unread[s.Ladder.Unread])
	}
	t := d.Table(head...)
	for _, r := range s.Ladder.Rungs {
		cells := []string{doc.Size(r.Block), doc.Number(r.Cap), doc.Number(r.Allocations)}
		if r.Sampled != nil {
			cells = append(cells, doc.Number(r.Sampled.Samples), doc.Number(r.Sampled.Allocations.Low)+" to "+doc.Number(r.Sampled.Allocations.High))
		}
		if read {
			cells = append(cells, doc.Number(r.Ended))
		}
		t.AddRow(cells...)
	}
	t.Shorten(rungsListed)
	if read && s.Sampled != nil {
		d.Say("The last column is a difference of estimates, so its smaller numbers may be noise.")
	}
	if rungs := s.Ladder.Rungs; len(rungs) > 0 && rungs[0].Packed {
		d.Say("Arrays under 16 B without pointers share blocks. The first row counts those blocks, and not the arrays.")
	} else if len(rungs) > 0 && rungs[0].Block == 0 && read {
		d.Say("The first row is the compiler's buffer on the stack, which takes no block.")
	}
}

func starts(d *doc.Doc, s report.Site) {
	if len(s.Starts) <= 2 {
		return
	}
	best, a := slices.MinFunc(s.Starts, func(a, b report.Start) int { return cmp.Compare(a.Bytes, b.Bytes) }), s.Advice
	text := fmt.Sprintf("Simulated for each rung, a start at cap %s takes the fewest bytes: %s.", doc.Number(best.Cap), cost(best.Cost))
	switch {
	case best.Cap == 0:
		text = "Simulated for each rung, no start takes fewer bytes than the present one."
	case (a.Action == report.Double || a.Action == report.StartAt) && best.Cap > a.Cap && best.Bytes < a.Predicted.Bytes:
		text += " So large a number would suit only this input."
	}
	d.Add(doc.Block{Text: text}, doc.Block{Chart: startChart(s)})
}

func callers(d *doc.Doc, s report.Site) {
	if len(s.Callers) == 0 {
		return
	}
	d.Add(doc.Block{Heading: "By caller"})
	t := d.Table("called from", "in", "allocations", "bytes", "thrown away", "largest cap")
	for _, c := range s.Callers[:min(len(s.Callers), callersListed)] {
		thrown := "unread"
		if c.Ladder.Unread == "" {
			thrown = doc.Size(c.ThrownAway)
		}
		t.AddRow(c.String(), c.Function, doc.Number(c.Allocations), doc.Size(c.Bytes), thrown, doc.Number(c.Ladder.Rungs[len(c.Ladder.Rungs)-1].Cap))
	}
}
