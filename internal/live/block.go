package live

// The places of a [Block].
const (
	OnHeap  = "heap"
	OnStack = "stack"
	// Static is the program's own data, or other memory that the collector does not manage.
	Static = "static"
)

// Block is the memory that an array lies in. Off the heap, only its place is known.
type Block struct {
	Place  string `json:"place"`
	Bytes  int64  `json:"bytes"`
	Class  int    `json:"class"`            // the size class, or 0 for whole pages
	Offset int64  `json:"offset"`           // of the array's first known element
	Header int64  `json:"header,omitempty"` // bytes of the malloc header, which comes first
	// Rounding is the bytes at the end that the size class adds, and Unseen all
	// others that no header sees.
	Rounding int64 `json:"rounding,omitempty"`
	Unseen   int64 `json:"unseen,omitempty"`
	// Tiny marks a block of 16 bytes without pointers that the array does not fill.
	// The allocator packs small values into those, so Offset differs between runs.
	Tiny bool `json:"tiny,omitempty"`
}

// Seen returns the bytes of a heap block that headers reach, unless it is tiny.
func (b Block) Seen() int64 { return b.Bytes - b.Header - b.Rounding - b.Unseen }

// Ref asks the runtime about an address, which must be in memory that is alive.
func (r *Reader) Ref(addr uintptr) Ref { return refTo(r.pointer(addr)) }

// Stack returns the reader's own place. The frames of its callers are above it, in the same span.
func (r *Reader) Stack() Ref { return r.Ref(AddressOf(r)) }

// Ref asks the runtime about the Data of a header.
func (w Words) Ref() Ref { return refTo(w.data) }

// BlockOf returns the block of a region that is not empty, or nil if that is not known.
func (r *Reader) BlockOf(g Region) *Block {
	heap, ref := TheHeap(), r.Ref(g.Start)
	switch {
	case heap == nil || ref.Addr == 0:
		return nil
	case ref.Span == 0:
		return &Block{Place: Static}
	case ref.Start == nil:
		return &Block{Place: OnStack}
	}
	cut, offset := heap.Cut(ref), g.Start-uintptr(ref.Start)
	end := offset + g.End - g.Start
	if offset < cut.Header || end > cut.Size { // a header that unsafe code has made up
		return nil
	}
	b := &Block{Place: OnHeap, Bytes: int64(cut.Size), Class: cut.Class, Offset: int64(offset),
		Header: int64(cut.Header)}
	if b.Tiny = cut.Tiny() && g.End-g.Start < cut.Size; !b.Tiny {
		b.Rounding = int64(heap.Rounding(cut, end))
		b.Unseen = b.Bytes - b.Header - b.Rounding - int64(g.End-g.Start-g.gaps)
	}
	return b
}

// Allocation returns where the heap block of a live address starts, if no other
// allocation can be in that block, and otherwise 0.
func (r *Reader) Allocation(addr uintptr) uintptr {
	heap, ref := TheHeap(), r.Ref(addr)
	if heap == nil || ref.Start == nil || heap.Cut(ref).Tiny() {
		return 0
	}
	return uintptr(ref.Start)
}

// Regions is the function [Regions] for live views: it also joins those that are in one allocation.
func (r *Reader) Regions(views []View) []Region {
	return group(views, func(g *Region, next View) bool {
		start := r.Allocation(next.Addr)
		return start != 0 && start <= g.Start
	})
}
