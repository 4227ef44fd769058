package measure

import (
	"reflect"
	"runtime"

	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/sim"
)

// grown is what a real append or write left behind. Its block is zero if there
// is none, or if the runtime does not tell.
type grown struct {
	cap   int64
	block sim.Block
}

// grownOf looks at a slice or a string on the heap, whose array has that capacity.
func grownOf(v reflect.Value, capacity int) grown {
	defer runtime.KeepAlive(v)
	var onHeap *live.Reader
	view := onHeap.ViewOf("", v)
	view.Cap = capacity
	g := grown{cap: int64(capacity)}
	if view.End() == view.Addr {
		return g
	}
	switch b := onHeap.BlockOf(live.Region{Start: view.Addr, End: view.End()}); {
	case b == nil:
	case b.Tiny: // it counts as its own class, and not as the block that it shares
		heap := live.TheHeap()
		share := heap.RoundUp(view.End()-view.Addr, false)
		g.block = sim.Block{Bytes: int64(share), Class: heap.ClassOf(share), Tiny: true}
	case b.Class == 0:
		g.block = sim.Block{Bytes: b.Bytes, Pages: b.Bytes / sim.PageSize}
	default:
		g.block = sim.Block{Bytes: b.Bytes, Class: b.Class, Header: b.Offset}
	}
	return g
}

// record completes a measured step, and adds it to the totals.
func (r grown) record(g *sim.Growth, s sim.Step) sim.Step {
	s.Cap, g.Cap = r.cap, r.cap
	g.Reallocations++
	if r.block.Bytes > 0 {
		room := r.block.Bytes - r.block.Header
		s.Block, s.Copied = r.block, s.OldLen*g.Elem.Size
		s.Waste, s.Unused = room-s.Cap*g.Elem.Size, room-s.Need*g.Elem.Size
		g.Allocated, g.Copied = g.Allocated+s.Bytes, g.Copied+s.Copied
	}
	return s
}
