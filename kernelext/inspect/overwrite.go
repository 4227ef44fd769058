package inspect

import (
	"github.com/slicelab/slicelab/internal/live"
)

// Overwrite says that the next append to one slice would write over elements
// of others. Headers are given by their index in the snapshot.
type Overwrite struct {
	Appender int      `json:"appender"`
	Victims  []Victim `json:"victims"` // the first few
	More     int      `json:"more,omitempty"`
}

// Victim is an element within the length of a header.
type Victim struct {
	Header int   `json:"header"`
	Index  int64 `json:"index"`
}

const (
	victimsListed          = 3
	omittedAppendersListed = 100
)

// nextAppend is where an append of one element would write in place.
func nextAppend(v live.View) span { return span{v.At(v.Len), v.At(min(v.Len, v.Cap-1) + 1)} }

// countVictims notes, for each view, how many others its next append would change.
func (s *survey) countVictims() {
	all := newSpanSet(len(s.views), s.withinLen)
	s.victims = make([]int, len(s.views))
	for i, v := range s.views {
		s.victims[i] = all.meeting(nextAppend(v))
	}
}

// overwriteBy gives headers by their index among all the views.
func (s *survey) overwriteBy(appender int) Overwrite {
	o, target := Overwrite{Appender: appender, More: s.victims[appender]}, nextAppend(s.views[appender])
	for i := 0; o.More > 0 && len(o.Victims) < victimsListed; i++ {
		if within := s.withinLen(i); within.meets(target) {
			index := (max(target.from, within.from) - within.from) / s.views[i].Elem().Size()
			o.Victims, o.More = append(o.Victims, Victim{i, int64(index)}), o.More-1
		}
	}
	return o
}

// listOverwrites adds the warnings, and the omitted rows that they name.
// listed maps each view that is among the headers to its place there.
func (s *survey) listOverwrites(into *Snapshot, listed map[int]int) {
	headerOf := func(view int) int {
		if _, ok := listed[view]; !ok {
			h := s.views[view].Header()
			h.Omitted = true
			listed[view], into.Headers = len(into.Headers), append(into.Headers, h)
		}
		return listed[view]
	}
	unseen := 0
	for i, victims := range s.victims {
		if victims == 0 {
			continue
		}
		if s.roles[i] != drawn {
			if unseen++; unseen > omittedAppendersListed {
				into.MoreOverwrites++
				continue
			}
		}
		o := s.overwriteBy(i)
		o.Appender = headerOf(o.Appender)
		for j, v := range o.Victims {
			o.Victims[j].Header = headerOf(v.Header)
		}
		into.Overwrites = append(into.Overwrites, o)
	}
}
