package sim

import (
	"math"
	"slices"
)

// Sizes that every modelled allocator shares, in bytes.
const (
	PageSize     = 8192
	MaxSmallSize = 32768 // the largest size class
	headerSize   = 8
	tinySize     = 16
)

// Block is the memory that the allocator hands out for one request.
type Block struct {
	Asked  int64 `json:"asked"`  // bytes requested
	Header int64 `json:"header"` // bytes taken by the malloc header: 0 or 8
	Class  int   `json:"class"`  // the size class, or 0 if none is used
	Pages  int64 `json:"pages"`  // whole pages, past the largest class
	Bytes  int64 `json:"bytes"`  // heap bytes really taken
	// Tiny marks a request under 16 bytes without pointers. The allocator packs
	// those into shared 16-byte blocks, so Bytes is an upper bound on average.
	Tiny bool `json:"tiny,omitempty"`
	// AsPages marks a request that append rounds up to all of the largest class.
	// From Go 1.22 the allocator serves that with whole pages, of as many bytes.
	AsPages bool `json:"asPages,omitempty"`
}

// HeaderAbove returns the size past which a small object with pointers carries
// a malloc header, or 0 on releases that have none.
func (t Target) HeaderAbove() int64 {
	if !t.rules().mallocHeader {
		return 0
	}
	word := t.WordSize()
	return word * word * 8 // what one word of pointer bits describes
}

func (t Target) block(asked int64, pointers bool) Block {
	b := Block{Asked: asked}
	if asked == 0 {
		return b
	}
	sizes := t.rules().classes.bytes
	threshold, largest := t.HeaderAbove(), sizes[len(sizes)-1]
	if threshold > 0 {
		largest -= headerSize
	}
	if asked > largest {
		b.Pages = (asked + PageSize - 1) / PageSize
		b.Bytes = b.Pages * PageSize
		if t.WordSize() == 4 && b.Bytes > math.MaxUint32 {
			b.Bytes = asked // rounding up would wrap around, so the runtime does not
		}
		return b
	}
	if pointers && threshold > 0 && asked > threshold {
		b.Header = headerSize
	}
	i, _ := slices.BinarySearch(sizes, asked+b.Header)
	b.Class, b.Bytes = i+1, sizes[i]
	b.Tiny = !pointers && asked < tinySize
	return b
}

// Same reports whether two requests got the same kind of block.
func (b Block) Same(other Block) bool {
	return b.served() == other.served()
}

func (b Block) served() Block {
	if b.Asked = 0; b.AsPages {
		return Block{Bytes: b.Bytes, Pages: b.Bytes / PageSize}
	}
	return b
}

// fits returns how many elements the block holds. Their size must not be zero.
func (b Block) fits(e Elem) int64 { return (b.Bytes - b.Header) / e.Size }
