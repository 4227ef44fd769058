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
	target      *shape   // of what it points at, or of its elements
	next        []*route // by slot of the target
	// Of an interface: by the word that tells its type. Of others: the stale routes.
	byType     map[uintptr]*route
	pastLen    *route
	outside    *route
	entries    *entries // of a map
	queue      []reference
	queued     bool
	bestSize   uintptr // of the target
	bestFields []string
}

// tally is what is counted under one path.
type tally struct {
	Path
	above  *tally
	others map[*tally]bool // that share a block with it
	losses map[LossKind]*loss
}

// routeKey tells apart the routes of one tally.
type routeKey struct {
	tally  *tally
	typ    reflect.Type
	kind   reflect.Kind
	opaque Opaque
}

// inPlace is the kind of a route that stands for one value where it is.
const inPlace = reflect.Struct

// after returns the route on from a slot of the target.
func (w *walker) after(from *route, i int) *route {
	if from.next[i] == nil {
		s := from.target.slots[i]
		if from.kind == reflect.Slice || from.kind == reflect.Array {
			s.step = "[*]" + s.step
		}
		if s.opaque == "" {
			s.opaque = from.opaque
		}
		from.next[i] = w.route(from, s)
	}
	return from.next[i]
}

// route leads back to an earlier route of the same type, so that a list or a
// tree is one path. An empty interface is no sign of either.
func (w *walker) route(parent *route, s slot) *route {
	if s.opaque == "" && s.kind != inPlace && (s.kind != reflect.Interface || s.typ.NumMethod() > 0) {
		for earlier := parent; earlier != nil; earlier = earlier.parent {
			if earlier.typ == s.typ && earlier.kind == s.kind {
				earlier.Repeats = true
				return earlier
			}
		}
	}
	key := routeKey{w.tally(parent, s.step, s.typ), s.typ, s.kind, s.opaque}
	if w.routes[key] == nil {
		w.routes[key] = w.newRoute(key.tally, parent, s)
	}
	return w.routes[key]
}

func (w *walker) newRoute(t *tally, parent *route, s slot) *route {
	r := &route{tally: t, slot: s, parent: parent}
	if parent != nil {
		r.depth = parent.depth + 1
	}
	switch {
	case s.kind == inPlace:
		r.target = w.shapes.of(s.typ)
	case s.opaque != "" && s.kind != reflect.Array:
		r.walk = untyped
		return r
	case s.kind == reflect.String:
		r.target = w.shapes.of(reflect.TypeFor[byte]())
	case s.kind == reflect.Interface || s.kind == reflect.Map:
		return r
	default:
		r.target = w.shapes.of(s.typ.Elem())
	}
	r.next = make([]*route, len(r.target.slots))
	r.bestFields, r.bestSize = bestOrder(r.target.typ)
	return r
}

func (w *walker) tally(parent *route, step string, t reflect.Type) *tally {
	var above *tally
	if parent != nil {
		above, step = parent.tally, parent.Path.Path+step
	}
	if w.tallies[step] == nil {
		if len(w.tallies) >= MaxPaths && above != nil {
			above.Merged = true
			return above
		}
		w.tallies[step] = &tally{Path: Path{Path: step, Type: typeName(t)}, above: above}
	}
	return w.tallies[step]
}

func typeName(t reflect.Type) string { return strings.ReplaceAll(t.String(), "interface {}", "any") }

// dynamic returns the route of the value in an interface.
func (w *walker) dynamic(r *route, at uintptr) *route {
	typeWord := w.memory.Word(at)
	if found := r.byType[typeWord]; found != nil || typeWord == 0 {
		return found
	}
	t := w.memory.TypeIn(r.typ, at)
	if t == nil {
		return nil
	}
	s := slot{step: ".(" + typeName(t) + ")", typ: t, kind: inPlace}
	if r.above == nil && !r.Repeats && r.typ.NumMethod() == 0 {
		s.step, r.Type = "", typeName(t) // the value was passed as an any
	}
	if !isDirect(t) {
		w.tally(r, s.step, t)
		s.typ, s.kind = reflect.PointerTo(t), reflect.Pointer
	}
	if r.byType == nil {
		r.byType = map[uintptr]*route{}
	}
	r.byType[typeWord] = w.route(r, s)
	return r.byType[typeWord]
}

// staleFrom returns the route of the pointers in a block of r that are outside every len.
func (w *walker) staleFrom(r *route, withinCap bool) *route {
	known, step := &r.outside, "[unseen]"
	if withinCap {
		known, step = &r.pastLen, "[len:cap]"
	}
	if *known == nil {
		*known = &route{tally: w.tally(r, step, r.typ), parent: r, walk: stale, depth: r.depth + 1}
	}
	return *known
}

// agenda is a heap of the routes that have references queued. Its order does not
// depend on that of a map, so a shared block has the same owner in every run.
type agenda []*route

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(r any)   { *a = append(*a, r.(*route)) }

func (a agenda) Less(i, j int) bool { return a[i].precedes(a[j]) }

func (r *route) precedes(other *route) bool {
	if order := cmp.Or(r.walk-other.walk, r.depth-other.depth); order != 0 {
		return order < 0
	}
	return r.Path.Path < other.Path.Path
}

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}
