package probe

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/slicelab/slicelab/internal/live"
)

const (
	comparedBytes = 64 << 10 // of an array, when looking for writes
	maxSuspicions = 400
)

// suspicion becomes an observation if the program goes on to read the header that it
// is about. A correct idiom replaces that header, or never looks at it again.
type suspicion struct {
	Observation
	about   holder
	written uintptr // the address of the write
}

var suspicions []suspicion

// suspect names the element of a header at an address, or its first.
func suspect(s Observation, about holder, addr, written uintptr) {
	if observed[s.Key()] || len(suspicions) >= maxSuspicions {
		return
	}
	s.Name, s.Func = about.title()
	if about.isPointer() {
		s.Name = "*" + s.Name
	} else {
		s.Name += fmt.Sprintf("[%d]", (max(addr, about.Addr)-about.Addr)/about.Elem().Size())
	}
	s.Step = stepFor(s.Site)
	suspicions = append(suspicions, suspicion{s, about, written})
}

// title names a header, and its function if that is not the current one.
func (h holder) title() (name, function string) {
	if name = h.Name; name[0] == '*' {
		name = "(" + name + ")"
	}
	return name, h.scope()
}

// scope names the call that holds a header, unless that is the running one. Another goroutine goes by its number.
func (h holder) scope() string {
	switch {
	case h.frame == nil || h.frame == running.top:
		return ""
	case h.frame.lane != running && h.frame.lane.number > 0:
		return fmt.Sprint("goroutine ", h.frame.lane.number)
	}
	return plan.Sites[h.frame.entry].Func
}

// isAbout lets a lost write follow its slice through further appends, unless it is given the array that was written.
func (s suspicion) isAbout(h holder) bool {
	return s.about == h || s.What == Diverged && !h.isPointer() && s.about.variable == h.variable &&
		s.about.Name == h.Name && h.Len > s.about.Len &&
		!h.covers(s.written, s.written+1)
}

// confirm reports the suspicions that these uses bear out.
func (f *Frame) confirm(uses []Use) {
	for _, u := range uses {
		if u.How&Reads == 0 || len(suspicions) == 0 {
			continue
		}
		for _, h := range f.holders(u) {
			suspicions = slices.DeleteFunc(suspicions, func(s suspicion) bool {
				if s.isAbout(h) && !observed[s.Key()] {
					update(s.Observation)
				}
				return s.isAbout(h)
			})
		}
	}
}

// noteUses runs before a statement.
func noteUses(f *Frame, site int) {
	uses := plan.Sites[site].Uses
	f.confirm(uses)
	for _, u := range uses {
		for _, h := range f.holders(u) {
			if a := arrayOf(h.View); a != nil && h.path() == u.Path && u.How&Clips != 0 {
				a.clipped = true
			}
		}
	}
}

// checkStep runs after a statement, once the variables are up to date.
func (f *Frame) checkStep(id int) {
	site := plan.Sites[id]
	suspicions = slices.DeleteFunc(suspicions, func(s suspicion) bool { return !s.stillHeld() || f.replaces(site, s) })
	splits = slices.DeleteFunc(splits, func(s *split) bool {
		return slices.ContainsFunc(s.sides[:], func(a *array) bool { return !slices.Contains(arrays, a) })
	})
	for _, s := range splits {
		if s.lane == running {
			s.check(id)
		}
	}
	for _, a := range arrays {
		if site.Kind == "end" {
			a.checkRetained()
		}
	}
	checkWatches()
	f.endWatches(site)
}

func (s suspicion) stillHeld() bool {
	v := s.about.variable
	return v.exists() && slices.ContainsFunc(v.views, func(view live.View) bool { return s.isAbout(holder{v, view}) })
}

func (f *Frame) replaces(site Site, s suspicion) bool {
	return site.Kind == "statement" && slices.ContainsFunc(site.Uses, func(u Use) bool {
		goesOn := s.What == Diverged && u.How&Extends != 0
		return u.How&Assigns != 0 && !goesOn && f.lookUp(u.Var) == s.about.variable && u.Path == s.about.path()
	})
}

func (f *Frame) checkAppend(id int, old, now live.View, from, to *array) {
	site := plan.Sites[id]
	switch {
	case from != to && old.Len > 0:
		noteSplit(id, old, now, from, to)
	case from == to && !site.Shifts:
		for _, s := range splits {
			s.accept(to)
		}
		start, end := now.At(old.Len), now.At(now.Len)
		for _, h := range to.holders {
			isTarget := site.Stored && h.value.Kind() == reflect.Pointer && h.Addr == now.Addr && h.Len == now.Len
			if h.covers(start, end) && !isTarget {
				suspect(Observation{What: OverwroteRead, Site: id}, h, start, start)
			}
		}
		f.confirm(site.Uses)
	}
}
