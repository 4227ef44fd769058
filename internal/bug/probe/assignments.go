package probe

import (
	"bytes"
	"reflect"

	"github.com/slicelab/slicelab/internal/live"
)

// Assigned notes what an assignment did to a slice: whether it shrank within its
// array, or grew into another.
//
//go:noinline
func Assigned[S ~[]E, E any](site int, o Operand, s S) {
	if !o.watched {
		return
	}
	lock()
	defer mu.Unlock()
	round(site)
	before, after := header{o.words, reflect.TypeFor[S]()}, headerOf(s)
	old, now := before.view(), after.view()
	switch inPlace := old.Addr <= now.Addr && now.Addr < old.End(); {
	case lenBytes(old) == 0:
	case inPlace && now.Len < old.Len:
		senseDeletion(site, before)
		senseLeftovers(site, before, after)
	case !inPlace && now.Len >= old.Len:
		senseMove(site, before, after)
	}
}

// loop is a run of a loop over a slice.
type loop struct {
	live.View
	held  []byte
	index int // of its round, if it counts by itself
	// The sites that have deleted from the slice and appended to it, or 0.
	deleter, appender int
	step              int // that shows it
}

var loops = map[int]*loop{} // by site

// Ranging notes the slice that a range is about to go through.
//
//go:noinline
func Ranging[S ~[]E, E any](site int, s S) S {
	Counting(site, s, 0, true)
	return s
}

// Counting is called at the condition of a loop that counts by itself. It returns that.
//
//go:noinline
func Counting[S ~[]E, E any](site int, s S, index int, goesOn bool) bool {
	if !Spent(site) {
		lock()
		defer mu.Unlock()
		if round(site); loops[site] != nil && index > loops[site].index {
			loops[site].checkSkip(site)
		}
		if delete(loops, site); goesOn {
			loops[site] = &loop{View: headerOf(s).view(), held: bytes.Clone(headerOf(s).bytes(0, len(s))), index: index}
		}
	}
	return goesOn
}

// Ranged is called at the start of each round of a range, and when it has ended.
//
//go:noinline
func Ranged(site int, ended bool) {
	if Spent(site) {
		return
	}
	lock()
	defer mu.Unlock()
	round(site)
	switch l := loops[site]; {
	case l == nil:
	case !ended:
		l.checkSkip(site)
	case l.appender != 0:
		l.tell(Observation{What: Outgrown, Site: site, Other: l.appender})
	}
}

func (l *loop) checkSkip(site int) {
	if l.deleter != 0 {
		l.tell(Observation{What: Skipped, Site: site, Other: l.deleter})
	}
}

// tell reports an observation at the step in which the slice changed.
func (l *loop) tell(o Observation) {
	if o.Step = l.step; !observed[o.Key()] {
		update(o)
	}
}

func senseGrowth(site int, old live.View) {
	for _, l := range loops {
		if l.Addr == old.Addr && l.Len == old.Len && l.appender == 0 {
			l.appender, l.step = site, stepFor(site)
		}
	}
}

func senseDeletion(site int, before header) {
	old := before.view()
	for _, l := range loops {
		if l.Addr == old.Addr && l.Len == old.Len &&
			(plan.Sites[site].Shifts || differ(l.held, before.bytes(0, old.Len)) || len(l.held) == sampledBytes) {
			l.deleter, l.step, running.notable = site, stepFor(site), true
		}
	}
}

// A slice that has moved this often, and grown each time, is growing by steps and not by a factor.
const manyMoves = 64

// The moves that led to each array, by its start.
var moves = map[uintptr]lineage{}

type lineage struct{ moves, len, cap int }

func senseMove(site int, before, after header) {
	old, now := before.view(), after.view()
	half := (old.Len + 1) / 2
	isCopy := !differ(before.bytes(0, half), after.bytes(0, half)) ||
		!differ(before.bytes(old.Len-half, old.Len), after.bytes(now.Len-half, now.Len))
	past, known := moves[old.Addr]
	if !isCopy || !known && moves[now.Addr].cap == now.Cap || known && now.Len <= past.len {
		return // the second is a move that an assignment in a callee has counted
	}
	delete(moves, old.Addr)
	moves[now.Addr] = lineage{past.moves + 1, now.Len, now.Cap}
	if past.moves+1 >= manyMoves {
		tally(Observation{What: Recopied, Site: site, Len: now.Len, Count: past.moves + 1})
	}
}
