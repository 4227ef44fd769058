package probe

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/live"
)

var asked = map[Growth]Answer{}

// bufferKey is an append, and the calls through which it was inlined.
type bufferKey struct{ site, via int }

// bufferOwner returns the call whose stack frame holds the buffer of an append,
// or nil if that is not known.
func (f *Frame) bufferOwner(site int) (*Frame, bufferKey) {
	key := bufferKey{site: site}
	for f != nil && plan.Sites[f.entry].Inlined {
		if f = f.parent; f != nil {
			key.via = key.via*len(plan.Sites) + f.site
		}
	}
	return f, key
}

// regrow gives the result of an append the capacity that the model does.
func regrow[S ~[]E, E any](f *Frame, site int, old live.View, s S) (_ S, place string) {
	owner, key := f.bufferOwner(site)
	if place = plan.Sites[site].Place; place == "stack" && (owner == nil || owner.taken[key]) {
		place = ""
	}
	answer := ask(growthOf(old, len(s), place))
	s = withCap(s, answer.Cap)
	if answer.InBuffer {
		if owner.taken == nil {
			owner.taken = map[bufferKey]bool{}
		}
		owner.taken[key], f.buffers = true, append(f.buffers, headerOf(s).view().Addr)
	}
	return s, place
}

// modelled has the arrays that withCap has made, until a step sees them.
var modelled = map[uintptr]bool{}

func withCap[S ~[]E, E any](s S, capacity int) S {
	made := append(make(S, 0, capacity), s...)
	modelled[headerOf(made).view().Addr] = true
	return made
}

// Moved models the copy to the heap that Go makes when a slice leaves its stack
// buffer. Since its cap was never read, it gets the smallest class for its length.
//
//go:noinline
func Moved[S ~[]E, E any](f *Frame, s S) S {
	lock()
	defer mu.Unlock()
	v := headerOf(s).view()
	if f == nil || !slices.Contains(f.buffers, v.Addr) {
		return s
	}
	return withCap(s, ask(growthOf(live.View{Type: v.Type}, len(s), "")).Cap)
}

func growthOf(old live.View, newLen int, place string) Growth {
	return Growth{layoutExpr(old.Elem()), int64(old.Len), int64(old.Cap), int64(newLen - old.Len), place}
}

func ask(g Growth) Answer {
	answer, known := asked[g]
	if !known {
		send(Event{Ask: &g})
		if answers.Decode(&answer) != nil {
			os.Exit(1) // the tracer is gone
		}
		asked[g] = answer
	}
	return answer
}

// layoutExpr writes a type that needs no declarations and that every
// architecture lays out like t.
func layoutExpr(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func:
		return "*int"
	case reflect.Slice:
		return "[]int"
	case reflect.Interface:
		return "any"
	case reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), layoutExpr(t.Elem()))
	case reflect.Struct:
		if t.Name() == "align64" && strings.HasSuffix(t.PkgPath(), "/atomic") {
			return "[0]atomic.Int64"
		}
		fields := ""
		for i := range t.NumField() {
			fields += "_ " + layoutExpr(t.Field(i).Type) + ";"
		}
		return "struct{" + fields + "}"
	}
	return t.Kind().String()
}
