package footprint

import (
	"errors"
	"reflect"
	"slices"

	"github.com/slicelab/slicelab/internal/live"
)

// ErrUnknownRuntime is the error on a runtime that does not tell its blocks.
var ErrUnknownRuntime = errors.New("this Go runtime does not tell its heap blocks in the way that slicelab knows, " +
	"so a footprint cannot be measured")

// Graph is the blocks that a variable keeps alive. It keeps them alive too.
type Graph struct {
	blocks
	tallies     map[string]*tally
	sparseMaps  []sparseMap
	hasLargeMap bool
}

type walker struct {
	*Graph
	recentClaims
	memory  *live.Reader
	regions []*span // the stack, and then the globals
	routes  map[routeKey]*route
	agenda  []*route // that have references queued
	// swept has, for the start of a chunk, an address up to which every pointer has been taken.
	swept map[uintptr]uintptr
}

// reference is a pointer, a slice or the like that has been read and not yet followed.
type reference struct {
	block
	sight
}

// Walk finds the blocks that a variable on the caller's stack keeps alive. The
// graph is wrong if the reader's stack has moved since addr was taken.
func Walk(memory *live.Reader, name string, t reflect.Type, addr uintptr) (*Graph, error) {
	heap, stack := live.ThePointerMaps(), memory.Stack()
	if heap == nil || stack.Span == 0 {
		return nil, ErrUnknownRuntime
	}
	g := &Graph{tallies: map[string]*tally{}}
	g.blocks = blocks{heap: heap, shapes: shapes{}, spans: map[uintptr]*span{}, unclaimed: map[live.Cut]*claims{}}
	// The walker holds the reader, which is on the stack, so it must stay there too.
	w := live.Hide(&walker{Graph: g, memory: memory, routes: map[routeKey]*route{}, swept: map[uintptr]uintptr{}})
	w.regions = []*span{newRegion(onStack, stack.Span, stack.Addr, heap.Cut(stack).Size)}
	for _, globals := range heap.Globals {
		b := block{span: newRegion(static, 0, globals.Start, globals.Size)}
		for offset := uintptr(0); offset < b.Size; offset += word {
			if globals.IsPointer(b.base + offset) {
				*b.state(offset) = unread
			}
		}
		w.regions = append(w.regions, b.span)
	}
	root := w.route(new(route), slot{step: name, typ: t, kind: inPlace, access: own})
	if b, from := w.locate(onStack, memory.Ref(addr)); b.span != nil {
		w.enqueue(root, b, from, 1, 1)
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
		r := slices.MinFunc(w.agenda, compareRoutes)
		for len(r.queue) > 0 {
			batch := r.queue
			r.queue = spent[:0]
			for _, ref := range batch {
				w.follow(ref)
			}
			spent = batch
		}
		r.queued, w.agenda = false, slices.DeleteFunc(w.agenda, func(other *route) bool { return other == r })
	}
}

// sweep reads the pointers between two offsets that no route has taken yet.
// They belong to the values that r points at, the first of which is at from.
func (w *walker) sweep(r *route, b block, from, to uintptr) {
	const chunk = 1 << 10
	start := b.start()
	for offset := (from + word - 1) &^ (word - 1); b.Pointers && offset < to; offset += word {
		at := start + offset
		if at%chunk == 0 && to-offset > chunk { // many slices of one long array must not take quadratic time
			done := w.swept[at]
			if w.swept[at] = max(done, start+to); done > at {
				offset += (done - at - 1) &^ (word - 1)
				continue
			}
		}
		if *b.state(offset) != unread {
			continue
		}
		if w.memory.Word(at) != 0 {
			w.read(w.name(r, at, offset-from), b, offset)
		}
		*b.state(offset) = taken
	}
}

// read queues the reference whose pointer is at an offset.
func (w *walker) read(r *route, in block, offset uintptr) {
	if r.kind == selfPointer {
		return
	}
	b, from := w.take(in, offset)
	if b.span == nil {
		return
	}
	if r.walk != typed {
		w.enqueueUntyped(r, b)
		return
	}
	at, length, capacity := in.start()+offset, uintptr(1), uintptr(1)
	switch r.kind {
	case reflect.String:
		length, capacity = w.memory.Word(at+word), 0
	case reflect.Slice, buffer:
		length, capacity = w.memory.Word(at+word), w.memory.Word(at+2*word)
	case reflect.Map:
		length = 0
	}
	if r.kind == buffer { // the next field counts the bytes that have been read, which are gone for good
		read := min(w.memory.Word(at+3*word), length, b.Size-from)
		from, length, capacity = from+read, length-read, capacity-read
	}
	w.enqueue(r, b, from, length, capacity)
}

// take reads a pointer, unless the word is none or has been taken. It returns a block and an offset in it.
func (w *walker) take(in block, offset uintptr) (block, uintptr) {
	if !in.isUnread(offset) {
		return block{}, 0
	}
	*in.state(offset) = taken
	return w.locate(in.place, w.memory.Follow(in.start()+offset))
}

// locate finds what a pointer points into. The caller's frames are the only stack that is
// read, and only from within: any other pointer into a stack may outlive its frame.
func (w *walker) locate(heldIn place, ref live.Ref) (block, uintptr) {
	if ref.Start != nil {
		return w.at(ref), ref.Addr - uintptr(ref.Start)
	}
	for _, region := range w.regions {
		isInside := ref.Span == region.id && ref.Addr-region.base < region.Size
		if isInside && (region.place == static || heldIn == onStack) {
			return block{span: region}, ref.Addr - region.base
		}
	}
	return block{}, 0
}

// enqueue cuts a reference down to the whole values that fit in its block. A torn header can claim more.
func (w *walker) enqueue(r *route, b block, from, length, capacity uintptr) {
	size := r.target.stride
	room := b.Size - from
	if capacity = min(max(length, capacity), room); uint64(capacity)*uint64(size) > uint64(room) {
		capacity = room / size
	}
	s := sight{r, from, from + min(length, capacity)*size, from + capacity*size}
	if b.place != onHeap {
		b = w.arrayIn(*b.span, s.end)
	}
	w.schedule(b, s)
}

func (w *walker) schedule(b block, s sight) {
	r := s.route
	if !b.Pointers { // it leads nowhere, so it need not wait its turn
		w.see(b, s)
		return
	}
	if r.queue = appendDoubling(r.queue, reference{b, s}); !r.queued {
		r.queued, w.agenda = true, append(w.agenda, r)
	}
}

func (w *walker) follow(ref reference) {
	r, b, earlier := ref.route, ref.block, ref.claimed()
	if w.see(b, ref.sight); r.walk != typed {
		if earlier.isEmpty() || earlier.route.walk == typed {
			w.sweep(r, b, 0, b.Size)
		}
		return
	}
	if b.place == onStack { // no other goroutine writes here, so the types are right
		w.markValues(b, r.target, ref.from, ref.end)
	}
	if r.kind == reflect.Map {
		w.followMap(ref)
		return
	}
	if r.target.slots != nil {
		hasUnknownStart := b.place != onHeap && r.kind == reflect.Slice
		r.Uncounted = r.Uncounted || hasUnknownStart && r.access == own
		w.sweep(r, b, ref.from, ref.used)
	}
}
