package probe

import (
	"runtime"
	"slices"
	"time"

	"github.com/slicelab/slicelab/internal/live"
)

// Frame is one call of a traced function, or nil for one that is not followed.
// Nothing marks its end, since a defer would keep the function from being
// inlined: a frame is in use while it is the top of its lane or a parent of that.
type Frame struct {
	entry, site int
	parent      *Frame
	lane        *lane
	isRoot      bool // its lane began with it
	depth       int
	calledFrom  uintptr
	followed    bool
	fresh       bool // whether vars are as of the last statement
	vars        []*variable
	// The stack buffers that the model has handed out: those that lie in this
	// call's stack frame, and the addresses of those that this call took.
	taken   map[bufferKey]bool
	buffers []uintptr
}

var watched int

// Idle reports whether a function can do without [Enter]. It cannot if a stack is about to move.
//
//go:norace
func Idle(entry int) bool { return spent[entry] && (stopped || !isDeep()) }

//go:norace
func isDeep() bool {
	var local byte
	for _, base := range bases[:joined+1] {
		if depth := base - live.AddressOf(&local); depth >= stackInUse && depth < stackReach {
			return true
		}
	}
	return false
}

// Enter is called on entry to a function.
//
//go:noinline
func Enter(site int) *Frame { return enter(site, nil) }

func enter(site int, anchor *byte) *Frame {
	lock()
	defer mu.Unlock()
	f := &Frame{entry: site, site: site}
	if running == unfollowed && !stopped {
		admit(site, anchor)
		f.isRoot = running != unfollowed
	}
	if f.lane = running; !following() || hits[site] > RoundsWatched && !f.isRoot {
		return f
	}
	var buffer [MaxDepth]uintptr
	callers := buffer[:runtime.Callers(4, buffer[:])]
	if len(callers) == MaxDepth {
		notice(DeepCalls)
		return f
	}
	f.followed, f.depth, f.calledFrom, f.parent = true, len(callers), callers[0], running.top
	for f.parent != nil && (f.parent.depth >= f.depth || callers[f.depth-f.parent.depth] != f.parent.calledFrom) {
		f.parent = f.parent.parent // that call has returned
	}
	if f.isRoot {
		running.top = f
	}
	return f
}

func (f *Frame) isFollowed() bool {
	if f == nil || !f.followed {
		return false
	}
	if f.lane != running && !stopped {
		stop(DeepStack) // a library has outgrown its stack
	}
	return following()
}

func (f *Frame) watching() bool { return f.isFollowed() && f.fresh }

func (f *Frame) inUse() bool {
	if f == nil {
		return false
	}
	for in := f.lane.top; in != nil; in = in.parent {
		if in == f {
			return true
		}
	}
	return false
}

// At is called before a statement.
//
//go:noinline
func (f *Frame) At(site int) {
	lock()
	defer mu.Unlock()
	if endTurn(); !hasBegun(site) {
		return
	}
	if plan.Sites[site].Kind == "" { // no Due follows to count it
		count(site)
	}
	if f.isFollowed() {
		if plan.Sites[site].Kind == "statement" && !spent[site] {
			takeTurn(site)
		}
		if running.top, f.site = f, site; f.fresh {
			noteUses(f, site)
		}
	}
}

// Skip is called in place of [Frame.At] where that is spent.
//
//go:norace
func (f *Frame) Skip(site int) {
	if f != nil {
		f.site, f.fresh = site, false
	}
}

// Due reports whether the variables are wanted for a [Frame.Step].
//
//go:noinline
func (f *Frame) Due(site int) bool {
	lock()
	defer mu.Unlock()
	if endTurn(); !hasBegun(site) {
		if f.isFollowed() {
			running.top = f
		}
		return false
	}
	wanted := count(site)
	if f.isFollowed() {
		for _, v := range f.vars {
			if !f.fresh { // the arrays that it last saw may be gone
				v.views = nil
			}
		}
		uncounted = uncounted || !f.fresh && site != f.entry
		if running.top, f.site, f.fresh = f, site, wanted || running.grown != nil; f.fresh {
			if len(lanes) > 1 {
				turn.lane, turn.site, turn.since = running, 0, time.Now()
			}
			return true
		}
	}
	if plan.Sites[site].Kind != "" && running != unfollowed {
		folded++
	}
	return false
}

// count reports whether a statement is still to be watched, and spends it if not.
func count(site int) bool {
	if running == unfollowed && len(lanes) > 1 && hits[site] >= RoundsWatched/2 { // the rest is kept for the lanes
		return false
	}
	if hits[site]++; hits[site] == 1 || hits[site] <= RoundsWatched && watched < maxWatched {
		return true
	}
	if !stopped {
		notice(ManyRounds)
	}
	spend(site)
	uncounted = true
	return false
}

// inScope returns the globals, the variables of the other lanes, and then those of each call of this one, outermost
// first.
func inScope() []*variable { return variablesOf(func(f *Frame) bool { return f.fresh }) }

func variablesOf(wanted func(*Frame) bool) (all []*variable) {
	for f := running.top; f != nil; f = f.parent {
		if wanted(f) {
			all = slices.Concat(f.vars, all)
		}
	}
	for _, l := range slices.Backward(lanes) {
		for f := l.top; f != nil && l != running; f = f.parent {
			if f.fresh {
				all = slices.Concat(f.vars, all)
			}
		}
	}
	return slices.Concat(globals, all)
}
