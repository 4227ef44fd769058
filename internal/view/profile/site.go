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

const rowsListed = 14

// site says what a site costs and what to do about it. Its ladder is folded, unless it was asked for.
func (r Result) site(s report.Site, charts bool) []doc.Block {
	var d doc.Doc
	what := strings.NewReplacer("SLICE", describe.Slice(s.Elem), "CALLEE", s.Callee).Replace(vias[s.Via].does)
	d.Say("At %v in %s, %s. That took %s, and %v was still in use.", s.Place, s.Function, what, cost(s.Cost),
		size(s.InUse.Bytes))
	if s.Sampled != nil {
		d.Say("That is estimated from %s. With 95%% confidence it is %s.", doc.Count(s.Sampled.Samples, "sample"),
			sizes(s.Sampled.Bytes))
	}
	d.Add(doc.Block{Code: excerpt(s)})
	if staysInUse(s) {
		d.Say("A profile tells where memory was allocated, and not what keeps it. Footprint can show that. %s",
			keeper(s.Via))
	}
	r.advise(&d, s)
	for _, l := range s.Losses {
		if 10*l.Bytes >= s.Bytes {
			d.Say("Simulated, %s%v (%s) %s", bounds[l.Bound], size(l.Bytes), share(l.Bytes, s.Bytes), lossReason(s, l))
		}
	}
	return append(d.Blocks, fold("Its blocks, lines and callers", r.asked, details(s, charts)...))
}

func excerpt(s report.Site) string {
	lines := doc.SourceLines(strings.Join(s.Excerpt.Lines, "\n"))
	width := len(fmt.Sprint(s.Excerpt.First + len(lines)))
	for i, line := range lines {
		n := s.Excerpt.First + i
		lines[i] = strings.TrimRight(fmt.Sprintf("%s %*d  %s", choose(n == s.Line, ">", " "), width, n,
			doc.Cut(line, 140)), " ")
	}
	return strings.Join(lines, "\n")
}

func (r Result) advise(d *doc.Doc, s report.Site) {
	a := s.Advice
	switch {
	case s.Via == report.ReadAll:
		d.Say("io.ReadAll cannot know the size, so it fills one array after another. " +
			"If you know it, make a slice of that size and use io.ReadFull. If you only decode the data, " +
			"give the reader to the decoder.")
	case a.Reason == report.CostsBytes:
		d.Say("%s %s says how many bytes an allocation is worth to you.", reasons[a.Reason].long,
			r.spell("--trade BYTES", "Trade(bytes)"))
	case a.Action == report.Leave:
		d.Say("%s", reasons[a.Reason].long)
	default:
		predicted := cost(a.Predicted)
		if a.Bytes != nil {
			predicted += " (" + sizes(*a.Bytes) + ")"
		}
		d.Say("Advice: %s. %s Simulated, it would take %s, in place of %s. At %v:", action(s), why[a.Action], predicted,
			cost(a.Before), *a.At)
		d.Add(doc.Block{Code: strings.Join(doc.SourceLines(strings.Join(a.Code, "\n")), "\n")})
		if a.Risk != "" {
			d.Say("This stays out of a patch. %s", worstCase(s))
		}
	}
}

func details(s report.Site, charts bool) []doc.Block {
	var d doc.Doc
	ladder(&d, s, charts)
	if charts && len(s.Starts) > 2 {
		d.Add(doc.Block{Chart: startChart(s)})
	}
	lines := table{{"line", "code", "allocations", "bytes", "other bytes on the line"}}
	for _, l := range s.Lines {
		lines.add(l.Place, l.Code, l.Allocations, size(l.Bytes), only(l.Other.Bytes > 0, size(l.Other.Bytes)))
	}
	if first := s.Lines[0]; len(s.Lines) > 1 || first.Place != s.Place || first.Other.Bytes > 0 {
		d.Add(lines.block(rowsListed))
	}
	callers := table{{"called from", "in", "allocations", "bytes", "thrown away", "start at cap", "saves (simulated)"}}
	for _, c := range s.Callers {
		a := cmp.Or(c.Advice, &report.Advice{})
		callers.add(c.Place, c.Function, c.Allocations, size(c.Bytes), only(c.ThrownAway > 0, size(c.ThrownAway)),
			only(a.Cap > 0, a.Cap), only(a.Cap > 0, size(a.Saves.Bytes)))
	}
	if len(s.Callers) > 0 {
		d.Add(callers.block(rowsListed))
	}
	return d.Blocks
}

func ladder(d *doc.Doc, s report.Site, chart bool) {
	read := s.Via.Grows() && s.Ladder.Unread == ""
	if read {
		d.Say("A growing slice takes one block after another, and keeps only the last. Here %s kept %v, "+
			"and threw away %v.",
			doc.Count(s.Ladder.Slices, "slice"), size(s.Kept), size(s.ThrownAway))
	} else if s.Via.Grows() {
		d.Say("The profile does not tell where these slices ended: %s.", unread[s.Ladder.Unread])
	}
	if read && chart {
		d.Add(doc.Block{Chart: ladderChart(s)})
	}
	t := table{{"block", "cap", "allocations", "samples", "slices that ended here"}}
	for _, r := range s.Ladder.Rungs {
		t.add(choose(r.Block == 0, "on the stack", doc.Size(r.Block)), only(s.Via.Grows(), r.Cap), r.Allocations,
			only(r.Sampled != nil, cmp.Or(r.Sampled, &report.Sampled{}).Samples), only(read, r.Ended))
	}
	d.Add(t.block(rowsListed))
	if slices.ContainsFunc(s.Ladder.Rungs, func(r report.Rung) bool { return r.Packed }) {
		d.Say("Arrays under 16 B without pointers share blocks. That row counts the blocks, and not the arrays.")
	}
}
