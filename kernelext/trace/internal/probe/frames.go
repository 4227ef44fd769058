package probe

import (
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/live"
)

// Frame is one call of a traced function. Nothing marks its end, since a defer
// would keep the function from being inlined: a frame is in use while it is
// the current one or a parent of that.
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
	spent   map[bufferKey]bool
	buffers []uintptr
}

// variable is the latest copy of a variable, or a pointer to it.
type variable struct {
	id      int
	frame   *Frame // nil for a global
	value   reflect.Value
	views   []live.View
	omitted int
	partial bool
}

var (
	current *Frame
	globals []*variable
	watched int
)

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
		notice("Calls nested more than 200 deep are not shown.")
		return f
	}
	f.followed, f.depth, f.calledFrom, f.parent = true, len(callers), callers[0], current
	for f.parent != nil && (f.parent.depth >= f.depth || callers[f.depth-f.parent.depth] != f.parent.calledFrom) {
		f.parent = f.parent.parent // that call has returned
	}
	return f
}

func (f *Frame) watching() bool { return f != nil && f.followed && f.fresh && !stopped }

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
	if f.followed && following() {
		if current, f.site = f, site; f.fresh {
			noteUses(f, plan.Sites[site])
		}
	}
}

// Due reports whether the variables are wanted for a [Frame.Step].
//
//go:noinline
func (f *Frame) Due(site int) bool {
	mu.Lock()
	defer mu.Unlock()
	hits[site]++
	if f.followed && following() {
		current, f.site = f, site
		if f.fresh = hits[site] <= RoundsWatched && watched < maxWatched || grown != nil || hits[site] == 1; f.fresh {
			return true
		}
		notice("Findings are looked for in the first 1,000 rounds of each statement, and in at most 50,000 statements in all.")
	}
	if plan.Sites[site].Kind != "" {
		folded++
	}
	return false
}

// Value copies a variable. Taking its address could change how it is compiled.
//
//go:noinline
func Value[T any](f *Frame, id int, v T) {
	kept := new(T)
	*kept = *live.Hide(&v)
	f.keep(id, reflect.ValueOf(kept).Elem())
}

// Pointer is [Value] for a variable whose address the program takes itself. With
// no frame it is for a global.
//
//go:noinline
func Pointer[T any](f *Frame, id int, p *T) { f.keep(id, reflect.ValueOf(live.Hide(p))) }

func (f *Frame) keep(id int, value reflect.Value) {
	mu.Lock()
	defer mu.Unlock()
	switch v := f.lookUp(id); {
	case stopped:
	case v != nil:
		v.value = value
	case f == nil:
		globals = append(globals, &variable{id: id, value: value})
	default:
		f.vars = append(f.vars, &variable{id: id, frame: f, value: value})
	}
}

// lookUp finds a variable of this call, one that it captured, or a global.
func (f *Frame) lookUp(id int) *variable {
	has := func(v *variable) bool { return v.id == id }
	for in := f; in != nil; in = in.parent {
		if i := slices.IndexFunc(in.vars, has); i >= 0 {
			return in.vars[i]
		}
		if in.entry == plan.Vars[id].Owner {
			break
		}
	}
	if i := slices.IndexFunc(globals, has); i >= 0 {
		return globals[i]
	}
	return nil
}

// inScope returns the globals, then the variables of each call, outermost first.
func inScope() (all []*variable) {
	for f := current; f != nil; f = f.parent {
		if f.fresh {
			all = slices.Concat(f.vars, all)
		}
	}
	return slices.Concat(globals, all)
}

const rowsFollowed = 128 // of one variable

// refresh finds the headers in the variable again: a callee may have changed them.
func (v *variable) refresh() {
	found := live.Finder{Maps: true, Pointers: true, Strings: true, Rows: rowsFollowed}
	switch about := plan.Vars[v.id]; {
	case about.ByAddress:
		found.FindInPlace(about.Name, v.value.Elem())
	case about.Element && !v.value.IsNil():
		found.Views = []live.View{{Name: about.Name, Type: v.value.Type(), Addr: v.value.Pointer(), Len: 1, Cap: 1}}
	default:
		found.Find(about.Name, v.value)
	}
	v.views, v.omitted, v.partial = found.Views, found.Omitted, found.Partial
}

// holder is one header within a variable.
type holder struct {
	*variable
	live.View
}

var undecorated = strings.NewReplacer("*", "", "(", "", ")", "")

func (h holder) path() string { return undecorated.Replace(h.Name) }

// Overlap reports whether one path, such as "t.rows", leads to or into the other.
func Overlap(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return a == b || strings.HasPrefix(b, a+".") || strings.HasPrefix(b, a+"[")
}

// holders returns the headers that a use reaches.
func (f *Frame) holders(u Use) (all []holder) {
	if v := f.lookUp(u.Var); v != nil {
		for _, view := range v.views {
			if h := (holder{v, view}); Overlap(h.path(), u.Path) {
				all = append(all, h)
			}
		}
	}
	return all
}

// stillHeld reports whether the variable has this header now.
func (h holder) stillHeld() bool {
	return (h.frame == nil || h.frame.inUse() && slices.Contains(h.frame.vars, h.variable)) && slices.Contains(h.views, h.View)
}

func (h holder) covers(from, to uintptr) bool { return h.Addr < to && from < h.At(h.Len) }
