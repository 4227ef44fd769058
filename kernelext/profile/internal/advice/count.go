package advice

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/patch"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/internal/source"
	"github.com/slicelab/slicelab/kernelext/profile/internal/tally"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// A question is something that a profile cannot tell of a site and a run can count.
type question int

const (
	fresh    question = iota // a slice with no capacity meets the nth write
	reserved                 // room would be made for n elements
	notEmpty                 // room would be made in a slice that has an array
	outgrew                  // a slice passes a length at a write: see [tally.Crossing]
	final                    // a slice ends with n elements
	ended                    // a slice ends with a capacity of n
	begun                    // a function comes to the first write to its own slice
	remade                   // the make that starts the slices runs
	questions
)

// Counts holds for each question how often each number was the answer.
type Counts map[question]map[int64]int64

// Probes returns the edits that count what the advice on these sites needs to
// know. They change nothing that the program can see.
func Probes(plans []*Plan) (edits []patch.Edit) {
	for i, p := range plans {
		if p.obstacle() == "" {
			edits = append(edits, prober{p, i * int(questions)}.edits()...)
		}
	}
	return edits
}

// Learn gives the plans what the run with their [Probes] counted.
func Learn(plans []*Plan, noted []tally.Noted, serves sites.Serves) {
	for _, p := range plans {
		p.counted = Counts{}
	}
	for _, n := range noted {
		p, q := plans[n.Counter/int(questions)], question(n.Counter%int(questions))
		if i := slices.IndexFunc(p.others, func(other *Plan) bool { return serves(other.Site, n.Stack) }); i >= 0 && q != notEmpty {
			p = p.others[i]
		}
		if p.counted[q] == nil {
			p.counted[q] = map[int64]int64{}
		}
		p.counted[q][n.N] += n.Times
	}
	for _, p := range plans {
		if p.Recount(p.fresh(), p.counted[ended]); p.counted[final] != nil {
			p.Counted = counts(p.counted[final])
		}
	}
}

func (p *Plan) fresh() (n int64) {
	for _, slices := range p.counted[fresh] {
		n += slices
	}
	return n
}

func counts(lengths map[int64]int64) (all []report.Count) {
	for length, n := range lengths {
		all = append(all, report.Count{Len: length, Slices: n})
	}
	slices.SortFunc(all, func(a, b report.Count) int { return cmp.Compare(a.Len, b.Len) })
	return all
}

type prober struct {
	*Plan
	first int // the number of its first question
}

func (p prober) note(q question, n string) string { return tally.Note(p.first+int(q), n) }

func before(f *source.File, s ast.Stmt, lines []string) patch.Edit {
	return patch.Edit{File: f, Start: s.Pos(), End: s.Pos(), Lines: lines}
}

func (p prober) edits() (edits []patch.Edit) {
	for i, w := range p.Var.Writes {
		if s := w.Statement(); added(w) != "" && p.guardable() {
			empty := fmt.Sprintf("cap(%s) == 0 && %s > 0", w.File.Text(w.Target), added(w))
			edits = append(edits, before(w.File, s, when(empty, p.note(fresh, fmt.Sprint(i)))))
		}
	}
	if r := p.reservation(); r != nil {
		edits = append(edits, before(p.room.File, r.at, p.reserved(r)))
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
		edits = append(edits, before(p.room.File, p.room.Before, []string{"defer func() {", p.note(final, length), p.note(ended, capacity), "}()"}))
	}
	if p.needsNoGuard() {
		edits = append(edits, before(p.room.File, p.room.Before, []string{p.note(begun, "0")}))
	}
	if o, ok := p.fixedOrigin(); ok {
		old := o.Capacity()
		counting := fmt.Sprintf("%s+%d", p.note(remade, "0"), o.Cap)
		edits = append(edits, patch.Edit{File: o.File, Start: old.Pos(), End: old.End(), Lines: []string{counting}})
	}
	return edits
}

func (p prober) reserved(r *reservation) []string {
	x := p.room.File.Text(p.room.Target)
	needed := r.length + " > 0"
	if r.guard != "" {
		needed = r.guard
	}
	notes := []string{p.note(reserved, r.length)}
	switch {
	case p.room.Cap > 0:
		notes = []string{p.note(reserved, "len("+x+") + "+r.length)}
	case r.at != p.room.Before:
		notes = when(p.isEmpty(x), notes...)
	case !p.room.Own:
		notes = slices.Concat(when("cap("+x+") == 0", notes...),
			when(fmt.Sprintf("cap(%s) > 0 && cap(%[1]s)-len(%[1]s) < %s", x, r.length), p.note(notEmpty, "0")))
	}
	return when("true", slices.Concat(r.sum, when(needed, notes...))...)
}

func (p prober) outgrowing() (edits []patch.Edit) {
	var caps []int64
	for _, d := range p.doublers() {
		caps = append(caps, p.Read.LongCaps(d.growth)...)
	}
	marks := strings.ReplaceAll(strings.Trim(fmt.Sprint(slices.Compact(slices.Sorted(slices.Values(caps)))), "[]"), " ", ", ")
	for i, w := range p.Var.Writes {
		if added(w) != "" && i < tally.Tags {
			crossing := tally.Crossing(p.first+int(outgrew), i, "len("+w.File.Text(w.Target)+")", added(w), marks)
			edits = append(edits, before(w.File, w.Statement(), []string{crossing}))
		}
	}
	return edits
}
