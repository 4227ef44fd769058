package footprint

import (
	"cmp"
	"reflect"
	"strings"
)

// The walks, in their order.
const (
	typed = iota
	untyped
	stale
)

// route is a path through types. The routes that one text names share a tally.
type route struct {
	*tally
	slot
	parent      *route
	walk, depth int
	target      *shape             // of what it points at, or of its elements
	next        []*route           // by slot of the target, and then for an unnamed pointer
	byType      map[uintptr]*route // of an interface, by its first word
	groups      *route             // of a map
	// holders is where a change would let go of its blocks: at the route itself or,
	// for pointers that no slice sees, at every route that holds their array.
	holders []*route
	queue   []reference
	queued  bool
	// If the user can reorder the fields of the target, their best order and its size.
	bestFields []string
	bestSize   uintptr
}

// tally is what is counted under one path.
type tally struct {
	Path
	above *tally
}

// routeKey tells apart the routes of one tally.
type routeKey struct {
	tally  *tally
	typ    reflect.Type
	kind   reflect.Kind
	opaque Opaque
	access access
}

// name returns the route of the pointer at an address, which is some bytes into the values that r points at.
func (w *walker) name(r *route, at, offset uintptr) *route {
	for r.walk == typed {
		offset %= r.target.stride
		i := r.target.slotAt(offset)
		next := w.after(r, i)
		if next.kind == reflect.Interface && next.walk == typed {
			next = w.dynamic(next, w.memory.Word(at-word))
		}
		if next.kind != reflect.Array && next.kind != inPlace {
			return next
		}
		r, offset = next, offset-r.target.slots[i].offset
	}
	return r
}

// after returns the route on from a slot of the target.
func (w *walker) after(from *route, i int) *route {
	if from.next[i] == nil {
		s := unnamed
		if i < len(from.target.slots) {
			s = from.target.slots[i]
		}
		if from.kind == reflect.Slice || from.kind == reflect.Array {
			s.step = "[*]" + s.step
		}
		from.next[i] = w.route(from, s)
	}
	return from.next[i]
}

// dynamic returns the route of the value in an interface that starts with a word.
func (w *walker) dynamic(r *route, first uintptr) *route {
	if r.byType[first] == nil {
		s := unnamed
		if t := w.heap.TypeIn(r.typ, first); t != nil {
			s = slot{step: ".(" + typeName(t) + ")", typ: t, kind: boxed}
			if isDirect(t) {
				s.kind = inPlace
			}
			if passedAsAny := r.above == nil && !r.Repeats && r.typ.NumMethod() == 0; passedAsAny {
				s.step, r.Type = "", typeName(t)
			}
		}
		r.byType[first] = w.route(r, s)
	}
	return r.byType[first]
}

// route leads back to an earlier route of the same type, so that a list or a
// tree is one path. An empty interface is no sign of either.
func (w *walker) route(parent *route, s slot) *route {
	isAny := s.kind == reflect.Interface && s.typ.NumMethod() == 0
	mayRepeat := s.opaque == "" && s.kind != inPlace && s.kind != boxed && !isAny
	for earlier := parent; mayRepeat && earlier != nil; earlier = earlier.parent {
		if earlier.typ == s.typ && earlier.kind == s.kind {
			earlier.Repeats = true
			return earlier
		}
	}
	s.access = cmp.Or(s.access, parent.access)
	key := routeKey{w.tally(parent, s), s.typ, s.kind, s.opaque, s.access}
	if w.routes[key] == nil {
		r := &route{tally: key.tally, slot: s, parent: parent, depth: parent.depth + 1}
		w.routes[key] = r
		w.aim(r)
	}
	return w.routes[key]
}

// aim fills in what a new route points at.
func (w *walker) aim(r *route) {
	r.holders, r.byType = []*route{r}, map[uintptr]*route{}
	if r.opaque != "" {
		r.walk = untyped
		return
	}
	switch r.kind {
	case outside:
		r.walk, r.holders = stale, nil
		return
	case pastLen:
		r.walk = stale
		return
	case reflect.Map:
		r.target, r.groups = w.shapes.of(reflect.TypeFor[mapHeader]()), w.route(r, slot{typ: r.typ, kind: groups})
	case groups:
		r.target = w.shapes.ofGroup(r.typ)
	case reflect.String:
		r.target = w.shapes.of(reflect.TypeFor[byte]())
	case inPlace, boxed, reflect.Interface:
		r.target = w.shapes.of(r.typ)
	default:
		r.target = w.shapes.of(r.typ.Elem())
	}
	r.next = make([]*route, len(r.target.slots)+1)
	if t := r.target.typ; t.Kind() == reflect.Struct && (isOwn(t.PkgPath()) || t.Name() == "" && r.access == own) {
		r.bestFields, r.bestSize = bestOrder(t)
	}
}

func (w *walker) tally(parent *route, s slot) *tally {
	path := s.step
	if parent.tally != nil {
		path = parent.Path.Path + path
	}
	if w.tallies[path] == nil {
		if len(w.tallies) >= MaxPaths {
			parent.Merged = true
			return parent.tally
		}
		w.tallies[path] = &tally{Path{Path: path, Type: typeName(s.typ)}, parent.tally}
	}
	return w.tallies[path]
}

func typeName(t reflect.Type) string { return strings.ReplaceAll(t.String(), "interface {}", "any") }

// compareRoutes is the order in which routes are walked, and claim a block. It
// does not depend on the order of a map, so it is the same in every run.
func compareRoutes(a, b *route) int {
	if order := cmp.Or(a.walk-b.walk, a.depth-b.depth); order != 0 {
		return order
	}
	return strings.Compare(a.Path.Path, b.Path.Path)
}
