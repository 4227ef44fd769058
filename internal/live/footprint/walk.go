package footprint

import (
	"container/heap"
	"errors"
	"reflect"

	"github.com/slicelab/slicelab/internal/live"
)

// Root is a variable to start from.
type Root struct {
	Name string
	Type reflect.Type
	Addr uintptr
}

// ErrUnknownRuntime is the error on a runtime that does not tell its blocks.
var ErrUnknownRuntime = errors.New("this Go runtime does not tell its heap blocks in the way that slicelab knows, so a footprint cannot be measured")

// Graph is the blocks that some variables keep alive. It keeps them alive too.
type Graph struct {
	blocks
	tallies     map[string]*tally
	hasLargeMap bool
}

type walker struct {
	*Graph
	recentClaims
	memory *live.Reader
	shapes shapes
	routes map[routeKey]*route
	agenda agenda
	// scanned has the elements that were read other than through the first sight
	// of a block, each with an address up to which all have been.
	scanned map[element]uintptr
	held    map[block]bool // by an opaque value, besides their types
}

type element struct {
	addr  uintptr
	shape *shape
}

// reference is a pointer, a slice or the like that has been read and not yet followed.
type reference struct {
	block
	addr     uintptr
	len, cap uintptr
}

// Walk finds the blocks. The graph is wrong if the reader's stack has moved since the roots' addresses were taken.
func Walk(memory *live.Reader, roots ...Root) (*Graph, error) {
	maps := live.ThePointerMaps()
	if maps == nil {
		return nil, ErrUnknownRuntime
	}
	g := &Graph{blocks: blocks{heap: maps, spans: map[uintptr]*span{}, unclaimed: map[live.Cut]*claims{}}, tallies: map[string]*tally{}}
	// The walker holds the reader, which is on the stack, so it must stay there too.
	w := live.Hide(&walker{Graph: g, memory: memory, shapes: shapes{}, routes: map[routeKey]*route{}, scanned: map[element]uintptr{}, held: map[block]bool{}})
	for _, root := range roots {
		w.scan(w.route(nil, slot{step: root.Name, typ: root.Type, kind: inPlace}), root.Addr)
	}
	w.drain()
	for _, s := range w.inOrder {
		if s.Pointers {
			s.each(w.sweepUnseen)
		}
	}
	w.drain()
	return g, nil
}

func (w *walker) drain() {
	var spent []reference
	for len(w.agenda) > 0 {
		r := heap.Pop(&w.agenda).(*route)
		for len(r.queue) > 0 {
			batch := r.queue
			r.queue = spent[:0]
			for _, ref := range batch {
				w.follow(r, ref)
			}
			spent = batch
		}
		r.queued = false
	}
}

// scan queues the references in one value of a route's target.
func (w *walker) scan(r *route, addr uintptr) {
	for i := range r.target.slots {
		s := &r.target.slots[i]
		if at := addr + s.offset; s.kind == reflect.Array || w.memory.Word(at) != 0 {
			w.read(w.after(r, i), s.kind, at)
		}
	}
}

func (w *walker) read(r *route, kind reflect.Kind, at uintptr) {
	switch {
	case kind == inPlace:
		w.scan(r, at)
	case kind == reflect.Array:
		for i := range uintptr(r.typ.Len()) {
			w.scan(r, at+i*r.target.size)
		}
	case kind == reflect.Interface && r.walk == typed:
		if value := w.dynamic(r, at); value != nil {
			w.read(value, value.kind, at+word)
		}
	case kind == reflect.Interface:
		w.enqueue(r, at+word, 1, 1)
	case kind == reflect.Slice:
		w.enqueue(r, at, w.memory.Word(at+word), w.memory.Word(at+2*word))
	case kind == reflect.String:
		length := w.memory.Word(at + word)
		w.enqueue(r, at, length, length)
	default:
		w.enqueue(r, at, 1, 1)
	}
}

func (w *walker) enqueue(r *route, slot, length, capacity uintptr) {
	to := w.memory.Follow(slot)
	ref := reference{addr: to.Addr, len: length, cap: capacity}
	switch {
	case to.Start != nil:
		ref.block, _ = w.at(to)
	case r.walk == untyped && to.Span != 0:
		r.Opaque, r.Uncounted = r.opaque, true
		return
	case r.walk != typed || to.Addr == 0:
		return
	}
	if r.walk == typed && r.kind == reflect.String && ref.span == nil {
		return
	}
	if ref.span != nil && !ref.Pointers { // it leads nowhere, so it need not wait its turn
		w.follow(r, ref)
	} else if r.queue = appendDoubling(r.queue, ref); !r.queued {
		r.queued = true
		heap.Push(&w.agenda, r)
	}
}

func (w *walker) follow(r *route, ref reference) {
	if r.walk != typed {
		w.followUntyped(r, ref.block)
		return
	}
	if r.kind == reflect.Map {
		w.followMap(r, ref)
		return
	}
	size, isFirst := r.target.size, false
	used, end := ref.addr+ref.len*size, ref.addr+ref.cap*size
	if ref.span != nil {
		start := ref.start()
		used, end = min(used, start+ref.Size), min(end, start+ref.Size)
		isFirst = w.see(ref.block, sight{route: r, from: ref.addr - start, used: used - start, end: end - start})
	}
	switch {
	case len(r.next) == 0:
	case isFirst:
		for at := ref.addr; at+size <= used; at += size {
			w.scan(r, at)
		}
	default:
		w.scanAgain(r, ref, used)
		for at := used; ref.span == nil && at < end; at += size {
			w.eachPointer(r.target, at, func(slot uintptr) { w.enqueue(w.staleFrom(r, true), slot, 1, 1) })
		}
	}
}

// scanAgain scans only the elements that have not been, which ends cycles.
func (w *walker) scanAgain(r *route, ref reference, end uintptr) {
	var doneFrom, doneTo uintptr
	if ref.span != nil && ref.claimed().owner.route.target == r.target {
		first := ref.claimed().owner
		doneFrom, doneTo = ref.start()+first.from, ref.start()+first.used
	}
	for at := ref.addr; at+r.target.size <= end; {
		if doneFrom <= at && at < doneTo {
			at = doneTo
			continue
		}
		key := element{at, r.target}
		next, done := w.scanned[key]
		if w.scanned[key] = max(next, end); !done {
			w.scan(r, at)
			next = at + r.target.size
		}
		at = next
	}
}
