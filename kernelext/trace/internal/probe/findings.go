package probe

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"

	"github.com/slicelab/slicelab/internal/live"
)

const (
	comparedBytes = 64 << 10 // of an array, when looking for writes
	maxSuspicions = 200
)

// suspicion becomes a finding if the program goes on to use the header that it
// is about. A correct idiom replaces that header, or never looks at it again.
type suspicion struct {
	Finding
	about holder
	when  How
}

// zeroRun is the zeros that a make put within the length.
type zeroRun struct {
	line, n  int
	reported *Finding
}

type findingKey struct {
	kind string
	line int
}

var (
	suspicions []suspicion
	reported   = map[findingKey]bool{}
	notable    bool // whether the next step shows a finding
)

func finding(kind string, line int, format string, args ...any) Finding {
	return Finding{kind, line, recorded, fmt.Sprintf(format, args...)}
}

func report(f Finding) bool {
	key := findingKey{f.Kind, f.Line}
	if reported[key] {
		return false
	}
	reported[key], notable = true, true
	send(Event{Finding: &f})
	return true
}

func suspect(f Finding, about holder, when How) {
	if !reported[findingKey{f.Kind, f.Line}] && len(suspicions) < maxSuspicions {
		suspicions = append(suspicions, suspicion{f, about, when})
	}
}

// confirm reports the suspicions that these uses bear out.
func (f *Frame) confirm(uses []Use) {
	for _, u := range uses {
		for _, h := range f.holders(u) {
			suspicions = slices.DeleteFunc(suspicions, func(s suspicion) bool {
				if s.about != h || u.How&s.when == 0 {
					return false
				}
				report(s.Finding)
				return true
			})
		}
	}
}

// noteUses runs before a statement.
func noteUses(f *Frame, site Site) {
	f.confirm(site.Uses)
	for _, u := range site.Uses {
		for _, h := range f.holders(u) {
			a := arrayOf(h.View)
			if a == nil {
				continue
			}
			if h.path() == u.Path {
				a.clipped = a.clipped || u.How&Clips != 0
				if u.How&(Touches|Indexes) != 0 && a.zeros != nil {
					a.touchZeros(u.How)
				}
			}
			a.noteUse(site, u, h)
		}
	}
}

// checkStep runs after a statement, once the variables are up to date.
func (f *Frame) checkStep(site Site) {
	suspicions = slices.DeleteFunc(suspicions, func(s suspicion) bool {
		return !s.about.stillHeld() || site.Kind == "statement" && slices.ContainsFunc(site.Uses, func(u Use) bool {
			return u.How&Assigns != 0 && f.lookUp(u.Var) == s.about.variable && u.Path == s.about.path()
		})
	})
	splits = slices.DeleteFunc(splits, func(s *split) bool {
		return slices.ContainsFunc(s.sides[:], func(a *array) bool { return !slices.Contains(arrays, a) })
	})
	for _, s := range splits {
		s.check(site.Line)
	}
	for _, a := range arrays {
		for _, h := range a.holders {
			a.noteLength(h.View)
		}
		if z := a.zeros; z != nil && z.reported != nil && !z.intact(a) { // room that was kept for later
			send(Event{Retract: z.reported})
			a.zeros = nil
		}
		if site.Kind == "end" {
			a.checkRetained(site.Line, func(h holder) bool { return h.frame == nil })
		}
	}
}

func (f *Frame) checkAppend(site Site, old, now live.View, from, to *array) {
	if now.Len == old.Len || site.Library {
		return
	}
	if from != nil && from != to && old.Len > 0 && !from.clipped && !site.Concatenates {
		noteSplit(site.Line, old, now, from, to)
	}
	f.checkLost(site, old)
	if from == nil {
		return
	}
	checkZeros(site, old, from, to)
	if from == to {
		to.reused = true
		f.checkOverwrite(site, old, now, to)
		for _, s := range splits {
			s.forgive(to)
		}
	}
}

func (f *Frame) checkOverwrite(site Site, old, now live.View, a *array) {
	var filtered []holder
	for _, u := range site.Filters {
		filtered = append(filtered, f.holders(u)...)
	}
	start, end := now.At(old.Len), now.At(now.Len)
	for _, h := range a.holders {
		same := func(v live.View) bool { return v.Addr == h.Addr && v.Len == h.Len }
		isTarget := site.Stored && h.value.Kind() == reflect.Pointer && same(now)
		if !h.covers(start, end) || isTarget || slices.ContainsFunc(filtered, func(source holder) bool { return same(source.View) }) {
			continue
		}
		suspect(finding("overwrite", site.Line, "This append had spare capacity, so it wrote over %s, which is in the same array.",
			h.element(f, start)), h, Reads)
	}
	f.confirm(site.Uses)
}

// element names the element of a header at an address, or its first.
func (h holder) element(from *Frame, addr uintptr) string {
	if h.Type.Kind() == reflect.Pointer {
		return "what " + h.title(from) + " points at"
	}
	return fmt.Sprintf("%s[%d]", h.title(from), (max(addr, h.Addr)-h.Addr)/h.Elem().Size())
}

// title names a header as seen from a frame.
func (h holder) title(from *Frame) string {
	name := h.Name
	if name[0] == '*' {
		name = "(" + name + ")"
	}
	if h.frame == nil || h.frame == from {
		return name
	}
	return plan.Sites[h.frame.entry].Func + "'s " + name
}

func (f *Frame) checkLost(site Site, old live.View) {
	caller := f.parent
	if site.Lost == NotLost || !caller.watching() || site.Lost == LostIfDiscarded && !plan.Sites[caller.site].Discards {
		return
	}
	for _, u := range plan.Sites[caller.site].Uses {
		for _, h := range caller.holders(u) {
			if u.How != Assigns && h.Type.Kind() == reflect.Slice && h.Elem() == old.Elem() && (h.Addr == old.Addr || h.Addr < old.End() && old.Addr < h.End()) {
				suspect(finding("lost-append", site.Line, "%s appended to its own copy of the header, so %s still has len %d.",
					site.Func, h.title(f), h.Len), h, Reads|Keeps)
			}
		}
	}
}

func (z *zeroRun) intact(a *array) bool {
	zeros := memory.Bytes(a.whole.Addr, min(z.n*int(a.whole.Elem().Size()), comparedBytes))
	return bytes.Count(zeros, []byte{0}) == len(zeros)
}

// touchZeros takes the zeros as meant if they are used before the append. One
// alone is meant even if it is indexed only later, as in a table of sums.
func (a *array) touchZeros(how How) {
	if z := a.zeros; z.reported == nil {
		a.zeros = nil
	} else if z.n == 1 && how&Indexes != 0 {
		send(Event{Retract: z.reported})
		a.zeros = nil
	}
}

func checkZeros(site Site, old live.View, from, to *array) {
	z := from.zeros
	if z == nil || old.Addr != from.whole.Addr {
		return
	}
	if z.reported == nil {
		f := finding("leading-zeros", site.Line, "The make on line %d gave the slice len %d, so this append adds after zeros that were never written.", z.line, z.n)
		if old.Len != z.n || !z.intact(from) || !report(f) {
			from.zeros = nil
			return
		}
		z.reported = &f
	}
	to.zeros = z
}
