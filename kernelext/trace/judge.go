package trace

import (
	"context"
	"slices"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/sim"
)

// The outcomes of a trial. Without one, the cure was not tried or told nothing.
const (
	changed = "changed"
	same    = "same"
	broke   = "broke"
)

// accusation is a suspect on its way to being a finding, a note or nothing.
type accusation struct {
	bug.Suspect
	variant // the cured program
	outcome string
	cured   run
	heap    *Heap
}

// judge turns the sightings into findings.
func (t *tracer) judge(ctx context.Context, noCures bool) error {
	cases := t.cases()
	curable := slices.DeleteFunc(slices.Clone(cases), func(c *accusation) bool {
		return c.files == nil || t.obstacle(c, noCures) != ""
	})
	slices.SortStableFunc(curable, func(a, b *accusation) int { return int(b.Evidence - a.Evidence) })
	if err := newCourt(t).try(ctx, curable); err != nil {
		return err
	}
	for _, c := range cases {
		t.decide(c, cases)
		if c.outcome == "" && c.Evidence == bug.NeedsCure {
			t.result.Untried = append(t.result.Untried, t.main.ReportedLine(c.Node.Pos()))
			if t.result.Skipped = t.obstacle(c, noCures); t.result.Skipped == "" {
				t.result.Skipped = "limit"
			}
		}
	}
	for _, lines := range []*[]int{&t.result.Untried, &t.result.Cleared} {
		*lines = slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(*lines, t.hasFindingOn))))
	}
	return nil
}

func (t *tracer) hasFindingOn(line int) bool {
	return slices.ContainsFunc(t.result.Findings, func(f Finding) bool { return f.Line == line })
}

// cases returns the suspects. Of those that have the same cure, the first stands for all.
func (t *tracer) cases() (cases []*accusation) {
	cures := map[string]bool{}
	for _, s := range bug.Suspects(t.main, t.sightings) {
		c := &accusation{Suspect: s}
		if s.Cure == nil || s.Evidence == bug.MayBeMeant {
			cases = append(cases, c)
		} else if source := s.Cure.Source(t.censusFor(s.Cure)...); !cures[string(source)] {
			c.files = map[string][]byte{t.main.Path: source}
			cures[string(source)], cases = true, append(cases, c)
		}
	}
	return cases
}

// obstacle says why running a cure is not allowed or could show nothing.
func (t *tracer) obstacle(c *accusation, noCures bool) string {
	switch r := t.result; {
	case noCures:
		return "off"
	case t.plain.stopped != "":
		return "stopped"
	case r.Source == sim.Simulated && r.Other != nil:
		return "replay"
	case t.plain.Output == Output{} && !c.Cure.Frees:
		return "silent"
	}
	return ""
}

func (t *tracer) decide(c *accusation, all []*accusation) {
	r, f := &t.result, t.finding(c)
	proves := func(other *accusation) bool { return other.Kind == c.Kind && other.outcome == changed }
	mends := t.plain.failed() && !c.cured.failed()
	switch {
	case c.Evidence == bug.Fallback && slices.ContainsFunc(all, proves):
	case c.Evidence == bug.MayBeMeant, c.Evidence == bug.Seen && (c.outcome == same || c.outcome == broke):
		r.Notes = append(r.Notes, f)
	case c.Evidence == bug.NeedsCure && c.outcome == changed && c.heap == nil && !mends && noticesCopies(t.main):
		if !slices.ContainsFunc(all, func(other *accusation) bool { return other.heap != nil && other.outcome == changed }) {
			r.Notes = append(r.Notes, f)
		}
	case c.outcome == changed:
		t.addProven(f)
	case c.Evidence != bug.NeedsCure:
		r.Findings = append(r.Findings, f)
	case c.outcome != "":
		r.Cleared = append(r.Cleared, f.Line)
	}
}

// addProven takes cures that have the same effect for cures of one bug.
func (t *tracer) addProven(f Finding) {
	for i, earlier := range t.result.Findings {
		if len(earlier.Trials) > 0 && haveSameEffect(earlier.Trials[0], f.Trials[0]) {
			t.result.Findings[i].Trials = append(t.result.Findings[i].Trials, f.Trials[0])
			return
		}
		if earlier.Kind == f.Kind && earlier.Line == f.Line {
			return
		}
	}
	t.result.Findings = append(t.result.Findings, f)
}

func haveSameEffect(a, b Trial) bool {
	if a.Heap != nil || b.Heap != nil {
		return a.Heap != nil && b.Heap != nil && a.Heap.Cured == b.Heap.Cured && a.Heap.Cured*2 < a.Heap.Written
	}
	return run{Output: a.Output}.masked() == run{Output: b.Output}.masked()
}

func (t *tracer) finding(c *accusation) Finding {
	f := Finding{Kind: c.Kind, Form: c.Form, Line: t.main.ReportedLine(c.Node.Pos()), Step: c.Step, Name: c.Name, Func: c.Func, Len: c.Len, Count: c.Count}
	if c.Other != nil {
		f.OtherLine = t.main.ReportedLine(c.Other.Pos())
	}
	if c.outcome != "" {
		written, cured := c.Cure.Lines()
		c.cured.PanicLine = 0 // a cure may add lines
		f.Trials = []Trial{{t.main.ReportedLine(c.Cure.Pos), withoutDirectives(written), withoutDirectives(cured), c.outcome, c.cured.Output, c.heap}}
	}
	return f
}
