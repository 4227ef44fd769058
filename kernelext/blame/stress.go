package blame

import (
	"cmp"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

// A stress is a launch that makes a bug show. The zero value is the code as written.

// freedoms lists for each the kinds of site that can be at fault, the likeliest first. None means any.
var freedoms = map[string][]cure.Kind{
	caller.Room: nil, caller.Argument: nil, caller.Stored: nil, caller.Reuse: nil, caller.Pool: nil,
	caller.Piece:   {cure.Piece, cure.Returned, cure.Stored},
	caller.Child:   {cure.Append, cure.InPlace, cure.Copied},
	caller.Meeting: {cure.Append},
	caller.Result:  {cure.Borrowed, cure.Returned, cure.Stored, cure.Append},
	caller.Range:   {cure.Ranged, cure.Stored},
}

func withSpare(appends []*cure.Site) (l trial.Launch) {
	l.Level, l.Switches.Spare = trial.Switched, appends
	return l
}

// withFreedom uses one at some points, or else everywhere.
func (s *session) withFreedom(name string, points ...int) (l trial.Launch) {
	l.Level, l.Caller = trial.Watched, freedom.Setting{Freedoms: []string{name}, Points: points}
	switch name {
	case caller.Child, caller.Meeting, caller.Stored, caller.Result: // these show most where appends leave room
		l.Switches.Spare = s.Sites
	case caller.Argument:
		l.Caller.Freedoms = []string{name, caller.Apart}
	}
	return l
}

// freedomOf returns the one that a stress uses, or "".
func freedomOf(stress trial.Launch) string { return cmp.Or(stress.Caller.Freedoms...) }

// triggers returns the parts of a test's stress that took effect in a run: the
// points at which a buffer was overwritten, or the appends that left more room.
func (t *suspect) triggers(o *trial.Outcome) (ids []int) {
	if freedomOf(t.stress) == "" {
		return xslices.Map(bySuspicion(o.Grown), func(site *cure.Site) int { return site.ID })
	}
	for _, e := range o.Seen {
		ids = xslices.Union(ids, []int{e.Point})
	}
	return ids
}

// only returns the test's stress with some triggers alone. With none it takes as long, and changes nothing.
func (t *suspect) only(triggers []int) trial.Launch {
	if l := t.stress; freedomOf(l) != "" {
		if l.Caller.Points = triggers; triggers == nil {
			l.Caller.Freedoms = []string{freedomOf(l), caller.Sham}
		}
		return l
	}
	return withSpare(xslices.Map(triggers, func(id int) *cure.Site { return t.Sites[id] }))
}
