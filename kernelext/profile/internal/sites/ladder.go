package sites

import (
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// infer reads some of the site's blocks with no counts to go by.
func (s *Site) infer(b ladder.Blocks) ladder.Ladder {
	l := s.Read.List(b, "")
	switch {
	case s.Op.Via == report.Call || s.Op.Accumulates():
		l.Unread = report.NotSeen
	case s.Elem.Size == 0:
		l.Unread = report.UnknownElem
	case s.Regrows:
		l.Unread = s.doubt()
		return l.Infer(s.Op.Var.Caps)
	default:
		return l.Once()
	}
	return l
}

// doubt returns the likeliest reason why the site's blocks would not form one ladder.
func (s *Site) doubt() report.Unread {
	switch v := s.Op.Var; {
	case v.Slides:
		return report.Slides
	case s.Via.IsWriter() && (s.Op.Behind || syntax.IsParam(v.Local)):
		return report.BehindWriter
	case s.Op.Count < 0:
		return report.Skips
	}
	return report.ManyStarts
}

func (s *Site) take(l ladder.Ladder) {
	s.Read, s.Ladder, s.ThrownAway, s.Kept = l, l.Ladder, l.ThrownAway, 0
	if l.Unread == "" {
		s.Kept = s.Bytes - s.ThrownAway
	}
}

// Count reads the ladder from what a run has counted of the site's variable, if that accounts for its blocks.
func (s *Site) Count(records []ladder.Record) {
	listed := s.Read.List(s.Blocks, s.doubt())
	counted, ok := listed.Count(records)
	// A slice that is cut from the front, or is a caller's, may outgrow an array without being seen to.
	leaves := s.Op.Var.Slides || syntax.IsParam(s.Op.Var.Local)
	switch {
	case !ok:
	case leaves && !counted.Straight:
		s.take(listed)
	default:
		if s.take(counted); counted.Exact {
			s.Counted = counted.Counted
		}
	}
}

const mostCallers = 12

func (s *Site) splitByCaller() {
	if len(s.callers) < 2 {
		return
	}
	lines := costliestFirst(s.callers)[:min(len(s.callers), mostCallers)]
	s.ByCaller = xslices.Map(lines, func(l *sliceindex.Line) ladder.Ladder { return s.infer(s.callers[l].Blocks) })
	// Slices that grow under one caller and then under another would seem to end twice.
	crosses := s.Regrows && slices.ContainsFunc(s.ByCaller, func(l ladder.Ladder) bool {
		return l.Unread != report.FewSamples && (!l.Straight || l.Start != s.Read.Start)
	})
	for i, line := range lines {
		u := s.callers[line]
		if crosses {
			s.ByCaller[i] = s.Read.List(u.Blocks, report.ManyStarts)
		}
		s.Callers = append(s.Callers, report.Caller{Place: line.Place, Function: line.FunctionName, Cost: u.Total(),
			InUse: u.inUse, Ladder: s.ByCaller[i].Ladder, ThrownAway: s.ByCaller[i].ThrownAway})
	}
}
