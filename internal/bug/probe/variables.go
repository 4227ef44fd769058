package probe

import (
	"encoding/binary"
	"math/bits"
	"reflect"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/live"
)

// variable is the latest copy of a variable, or a pointer to it.
type variable struct {
	id      int
	frame   *Frame // nil for a global
	value   reflect.Value
	views   []live.View
	omitted int
	partial bool
}

var globals []*variable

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
	lock()
	defer mu.Unlock()
	switch v := f.lookUp(id); {
	case stopped, f != nil && !f.isFollowed():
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

const rowsFollowed = 128 // of one variable

// isReadable is false for a variable that leads into the stack of another goroutine, which may be changing it.
func (v *variable) isReadable() bool {
	if v.frame == nil || v.frame.lane == running {
		return true
	}
	own := v.frame.lane
	if !v.value.CanAddr() {
		return !own.holds(v.value.Pointer())
	}
	const word = bits.UintSize / 8
	for rest := memory.Bytes(v.value.UnsafeAddr(), int(v.value.Type().Size())); len(rest) >= word; rest = rest[word:] {
		addr := uintptr(binary.NativeEndian.Uint32(rest))
		if word == 8 {
			addr = uintptr(binary.NativeEndian.Uint64(rest))
		}
		if own.base+firstFrames-addr < firstFrames+stackReach { // it may be no pointer, so the runtime cannot be asked
			return false
		}
	}
	return true
}

// refresh finds the headers in the variable again: a callee may have changed them.
func (v *variable) refresh() {
	found := v.find(live.Finder{Strings: true})
	v.views, v.omitted, v.partial = found.Views, found.Omitted, found.Partial
}

// elementPointers returns the pointers in the variable that lead into known arrays, each as a view of one element.
func (v *variable) elementPointers() []live.View {
	if !plan.Vars[v.id].Points {
		return nil
	}
	found := v.find(live.Finder{IsElement: func(p live.View) bool {
		a := arrayOf(p)
		return a != nil && a.whole.Addr <= p.Addr && p.End() <= a.whole.End() &&
			p.Elem().Size() <= a.whole.Elem().Size()
	}})
	return slices.DeleteFunc(found.Views, func(view live.View) bool { return view.Type.Kind() != reflect.Pointer })
}

func (v *variable) find(f live.Finder) live.Finder {
	f.Maps, f.Pointers, f.Once, f.Rows = alone(), true, true, rowsFollowed
	if about := plan.Vars[v.id]; about.ByAddress {
		f.FindInPlace(about.Name, v.value.Elem())
	} else {
		f.Find(about.Name, v.value)
	}
	return f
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

func (v *variable) exists() bool {
	return v.frame == nil || v.frame.inUse() && slices.Contains(v.frame.vars, v)
}

func (h holder) covers(from, to uintptr) bool { return h.Addr < to && from < h.At(h.Len) }

func (h holder) isPointer() bool { return h.Type.Kind() == reflect.Pointer }
