package sites

import (
	"cmp"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// known is what the source tells of how a variable grows at the writes that were seen.
func known(v *sliceindex.Variable, seen []*sliceindex.Write) ladder.Known {
	k := ladder.Known{Once: len(seen) > 0, Local: v.Local != nil}
	for _, o := range v.Origins {
		if o.Start == sliceindex.Fixed {
			k.Caps = append(k.Caps, o.Cap)
		}
	}
	for _, w := range v.Writes {
		if w.Listed() {
			k.Adds = append(k.Adds, w.Count)
		}
	}
	for _, w := range seen {
		k.Once, k.Spread = k.Once && w.Copies, k.Spread || !w.Listed() && !w.Collects()
		if slices.ContainsFunc(w.File.Writes[w.Place().Line], func(other *sliceindex.Write) bool { return other.Via == w.Via && other.Var != v }) {
			k.Unread = report.SharedLine
		}
	}
	switch {
	case k.Once:
		k.Unread = ""
	case v.Slides:
		k.Doubt = report.Slides
	case len(seen) > 0 && seen[0].Writer() && (len(v.Writes) == 0 || syntax.IsParam(v.Local)):
		k.Doubt = report.BehindWriter
	}
	return k
}

// Recount reads the ladder, with what a run has counted for [ladder.Known], if anything.
func (s *Site) Recount(fresh int64, ended map[int64]int64) {
	k := s.Read.Known
	k.Fresh, k.Ended = fresh, ended
	s.Read = s.Read.Read(s.blocks, k)
	s.Ladder, s.ThrownAway, s.Kept = s.Read.Ladder, 0, 0
	if s.Ladder.Unread == "" {
		s.ThrownAway = s.Read.ThrownAway(s.Bytes)
		s.Kept = s.Bytes - s.ThrownAway
	}
}

const maxCallers = 12

func (s *Site) splitByCaller() {
	if len(s.callers) < 2 {
		return
	}
	for from, u := range s.callers {
		s.Callers = append(s.Callers, report.Caller{Place: from.Place, Function: from.function, Cost: u.blocks.Total(), InUse: u.inUse})
	}
	slices.SortFunc(s.Callers, func(a, b report.Caller) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), comparePlaces(a.Place, b.Place))
	})
	s.Callers = s.Callers[:min(len(s.Callers), maxCallers)]
	k := s.Read.Known
	ended := s.readCallers(k)
	crosses := slices.ContainsFunc(s.Callers, func(c report.Caller) bool { return c.Ladder.Unread == report.ManyStarts })
	if s.Ladder.Unread == "" && s.Sampled == nil && (crosses || ended > s.Ladder.Slices+s.Ladder.Slices/50+1) {
		k.Unread = report.ManyStarts // slices grow from one caller and then from another
		s.readCallers(k)
	}
}

// readCallers reads each caller's ladder, and returns how many slices ended on them.
func (s *Site) readCallers(k ladder.Known) (ended int64) {
	for i, c := range s.Callers {
		read := s.Read.Read(s.callers[caller{c.Place, c.Function}].blocks, k)
		s.Callers[i].Ladder, s.Callers[i].ThrownAway, s.Callers[i].Advice = read.Ladder, read.ThrownAway(c.Bytes), bestStart(read, c.Cost)
		ended += read.Slices
	}
	return ended
}

// bestStart returns the capacity that one caller should give its slices, if that saves a tenth.
func bestStart(l ladder.Ladder, measured report.Cost) *report.Advice {
	if l.Unread != "" || !l.FromEmpty() && !l.Hidden() {
		return nil
	}
	best := slices.MinFunc(l.Starts(l.Climbers()), func(a, b report.Start) int { return cmp.Compare(a.Bytes, b.Bytes) })
	if best.Bytes >= l.Above(0).Bytes*9/10 {
		return nil
	}
	return &report.Advice{Source: sim.Simulated, Action: report.StartAt, Cap: best.Cap, Before: measured, Predicted: best.Cost, Saves: l.Above(0).Minus(best.Cost)}
}
