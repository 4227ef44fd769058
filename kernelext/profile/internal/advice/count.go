package advice

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/room"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/internal/tally"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// A question is something that a profile cannot tell of a site and a run can count.
type question int

const (
	fresh         question = iota // a slice with no capacity meets the nth write
	reserved                      // room would be made for n elements
	reservedLater                 // the same, once the slice outgrows its first array
	notEmpty                      // room would be made in a slice that has an array
	outgrew                       // a slice passes a length at a write: see [tally.Crossing]
	final                         // a slice ends with n elements
	ended                         // a slice ends with a capacity of n
	begun                         // a function comes to the first write to its own slice
	questions
)

// MostCounted is how many plans one run can count for. They use the first half of [tally.Counters].
const MostCounted = tally.Counters / 2 / int(questions)

// Probes returns the edits that count what the advice on these sites needs to
// know. They change nothing that the program can see.
func Probes(plans []*Plan) (edits []edit.Edit) {
	for i, p := range plans {
		if p.obstacle() == "" {
			edits = append(edits, prober{p, i * int(questions)}.edits()...)
		}
	}
	return edits
}

// Learn gives the plans what the run with their [Probes] counted.
func Learn(plans []*Plan, noted []tally.Noted, serves func(*sites.Site, []*heap.Frame) bool) {
	for _, p := range plans {
		p.counted = map[question]tally.Histogram{}
	}
	for _, n := range noted {
		if n.Counter >= len(plans)*int(questions) {
			continue
		}
		p, q := plans[n.Counter/int(questions)], question(n.Counter%int(questions))
		if i := slices.IndexFunc(p.others, func(other *Plan) bool { return serves(other.Site, n.Stack) }); i >= 0 && q != notEmpty {
			p = p.others[i]
		}
		p.counted[q] = p.counted[q].Add(n)
	}
	for _, p := range plans {
		if p.Recount(p.fresh(), p.counted[ended]); p.counted[final] != nil {
			p.Counted = counts(p.counted[final])
		}
	}
}

func (p *Plan) fresh() int64 { return p.counted[fresh].Times() }

func counts(lengths tally.Histogram) []report.Count {
	return xslices.Map(slices.Sorted(maps.Keys(lengths)), func(n int64) report.Count { return report.Count{Len: n, Slices: lengths[n]} })
}

type prober struct {
	*Plan
	first int // the number of its first question
}

func (p prober) note(q question, n string) string { return tally.Note(p.first+int(q), n) }

func (p prober) edits() (edits []edit.Edit) {
	for i, w := range p.Var.Writes {
		if room.Added(w) != "" && p.guardable() {
			empty := fmt.Sprintf("cap(%s) == 0 && %s > 0", w.File.Text(w.Target), room.Added(w))
			edits = append(edits, w.File.Edit.LinesBefore(w.Statement().Pos(), room.When(empty, p.note(fresh, fmt.Sprint(i)))...))
		}
	}
	if r := p.reservation(); r != nil {
		edits = append(edits, p.reserved(r)...)
	}
	if len(p.long()) > 0 {
		edits = append(edits, p.outgrowing()...)
	}
	if p.fillsFreely() {
		x := p.room.File.Text(p.room.Target)
		length, capacity := "len("+x+")", "cap("+x+")"
		if p.room.Writer() {
			length, capacity = x+".Len()", x+".Cap()"
		}
		edits = append(edits, p.beforeRun("defer func() {", p.note(final, length), p.note(ended, capacity), "}()"))
	}
	if p.mayStartAtOnce() {
		edits = append(edits, p.beforeRun(p.note(begun, "0")))
	}
	return edits
}

func (p prober) beforeRun(lines ...string) edit.Edit {
	return p.room.File.Edit.LinesBefore(p.room.Before.Pos(), lines...)
}

// reserved notes the length where each way to reserve it would use it.
func (p prober) reserved(r *reservation) (edits []edit.Edit) {
	x := p.room.File.Text(p.room.Target)
	if r.early {
		size := p.room.Size()
		length := size.Length
		if p.room.Cap > 0 {
			length = "len(" + x + ") + " + length
		}
		note := room.When(cmp.Or(size.Guard, size.Length+" > 0"), p.note(reserved, length))
		edits = append(edits, p.beforeRun(room.When("true", slices.Concat(size.Setup, note)...)...))
	}
	_, full := p.later()
	if r.early && full == 0 {
		return edits
	}
	setup, length := p.room.LengthInside()
	if setup != nil {
		edits = append(edits, p.beforeRun(setup...))
	}
	for _, w := range p.room.First() {
		var lines []string
		if !r.early {
			lines = room.When(room.IsFullAt(w, p.room.Cap)+" && "+length+" > 0", p.note(reserved, fmt.Sprint(p.room.Cap, "+", length)))
		}
		if full > 0 {
			lines = append(lines, room.When(room.IsFullAt(w, full), p.note(reservedLater, length))...)
		} else if !p.room.Own {
			short := room.When(fmt.Sprintf("cap(%s) > 0 && cap(%[1]s)-len(%[1]s) < %s", x, length), p.note(notEmpty, "0"))
			lines = room.When(room.Added(w)+" > 0", slices.Concat(lines, short, []string{length + " = 0"})...)
		}
		edits = append(edits, w.File.Edit.LinesBefore(w.Statement().Pos(), lines...))
	}
	return edits
}

func (p prober) outgrowing() (edits []edit.Edit) {
	var caps []int64
	for _, d := range p.doublers() {
		caps = append(caps, p.Read.LongCaps(d.growth)...)
	}
	marks := strings.ReplaceAll(strings.Trim(fmt.Sprint(slices.Compact(slices.Sorted(slices.Values(caps)))), "[]"), " ", ", ")
	for i, w := range p.Var.Writes {
		if room.Added(w) != "" && i < tally.Tags {
			crossing := tally.Crossing(p.first+int(outgrew), i, "len("+w.File.Text(w.Target)+")", room.Added(w), marks)
			edits = append(edits, w.File.Edit.LinesBefore(w.Statement().Pos(), crossing))
		}
	}
	return edits
}
