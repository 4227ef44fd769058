package probe

import (
	"runtime"
	"slices"
)

// Frame is one call of a traced function, or nil for one that is not followed.
// Nothing marks its end, since a defer would keep the function from being
// inlined: a frame is in use while it is the current one or a parent of that.
type Frame struct {
	entry, site int
	parent      *Frame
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

var (
	current *Frame
	watched int
)

// Idle reports whether a function can do without [Enter]. It cannot if the
// stack is about to move.
//
//go:norace
func Idle(entry int) bool { return spent[entry] && (stackTop-here() < stackInUse || stopped) }

// Enter is called on entry to a function.
//
//go:noinline
func Enter(site int) *Frame {
	mu.Lock()
	defer mu.Unlock()
	f := &Frame{entry: site, site: site}
	if !following() || hits[site] > RoundsWatched {
		return f
	}
	var buffer [MaxDepth]uintptr
	callers := buffer[:runtime.Callers(3, buffer[:])]
	if len(callers) == MaxDepth {
		notice(DeepCalls)
		return f
	}
	f.followed, f.depth, f.calledFrom, f.parent = true, len(callers), callers[0], current
	for f.parent != nil && (f.parent.depth >= f.depth || callers[f.depth-f.parent.depth] != f.parent.calledFrom) {
		f.parent = f.parent.parent // that call has returned
	}
	return f
}

func (f *Frame) isFollowed() bool { return f != nil && f.followed && following() }

func (f *Frame) watching() bool { return f.isFollowed() && f.fresh }

func (f *Frame) inUse() bool {
	for in := current; in != nil; in = in.parent {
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
	mu.Lock()
	defer mu.Unlock()
	if plan.Sites[site].Kind == "" { // no Due follows to count it
		count(site)
	}
	if f.isFollowed() {
		if current, f.site = f, site; f.fresh {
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
	mu.Lock()
	defer mu.Unlock()
	wanted := count(site)
	if f.isFollowed() {
		uncounted = uncounted || !f.fresh && site != f.entry
		if current, f.site, f.fresh = f, site, wanted || grown != nil; f.fresh {
			return true
		}
	}
	if plan.Sites[site].Kind != "" {
		folded++
	}
	return false
}

// count reports whether a statement is still to be watched, and spends it if not.
func count(site int) bool {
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

// inScope returns the globals, then the variables of each call, outermost first.
func inScope() []*variable { return variablesOf(func(f *Frame) bool { return f.fresh }) }

func variablesOf(wanted func(*Frame) bool) (all []*variable) {
	for f := current; f != nil; f = f.parent {
		if wanted(f) {
			all = slices.Concat(f.vars, all)
		}
	}
	return slices.Concat(globals, all)
}
