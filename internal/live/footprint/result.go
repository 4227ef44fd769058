// Package footprint finds all the heap that values keep alive, and says by which
// path each block is reached and how much of it is in use.
//
// It reads memory as the collector does, so other goroutines may write meanwhile.
// A word is followed only if the collector's own record says that it is a
// pointer, and then only once. No read leaves its block. Types name the paths,
// and decide nothing else: a slice header or an interface may be half written.
//
// It walks three times. The first walk follows types. The second goes where no
// type leads, as into a closure. The third follows the pointers that are left,
// which no header sees, so all that only it reaches is lost.
package footprint

// Usage is the heap that a value keeps alive. It holds types, paths and sizes,
// and nothing of the value itself.
type Usage struct {
	Parts
	Blocks  int64   `json:"blocks"`
	Paths   []Path  `json:"paths"`   // the most unused bytes first
	Classes []Class `json:"classes"` // the smallest first, and whole pages last
	Losses  []Loss  `json:"losses"`  // the largest first
	// Varies says why another run could give slightly other bytes.
	Varies []string `json:"varies,omitempty"`
}

// The reasons in [Usage.Varies].
const (
	TinyBlocks = "tiny" // small values share blocks by chance
	LargeMaps  = "map"  // a large map splits its tables by its random seed
)

// Parts is bytes of heap, and what they hold. The other fields add up to Bytes.
type Parts struct {
	Bytes    int64 `json:"bytes"`
	Used     int64 `json:"used"`
	Spare    int64 `json:"spare"`    // between len and cap, or a map's free slots and tables
	Rounding int64 `json:"rounding"` // up to a size class, and malloc headers
	Padding  int64 `json:"padding"`  // between the fields of structs
	Unseen   int64 `json:"unseen"`   // in a block of which headers see only a part
	Stale    int64 `json:"stale"`    // in a block that only pointers outside every len lead to
}

// Unused returns the bytes that hold nothing that the value can reach.
func (p Parts) Unused() int64 { return p.Bytes - p.Used }

// Add adds other to p.
func (p *Parts) Add(other Parts) { p.addTimes(other, 1) }

func (p *Parts) addTimes(q Parts, n int64) {
	*p = Parts{p.Bytes + n*q.Bytes, p.Used + n*q.Used, p.Spare + n*q.Spare, p.Rounding + n*q.Rounding,
		p.Padding + n*q.Padding, p.Unseen + n*q.Unseen, p.Stale + n*q.Stale}
}

// Path is the blocks that one expression, such as users[*].name, reaches first.
// Of a block that several paths reach, each has the bytes that it is the first to use.
type Path struct {
	Path   string `json:"path"`
	Parent string `json:"parent,omitempty"` // the nearest listed path that it continues
	Type   string `json:"type"`
	Parts
	Blocks int64 `json:"blocks"`
	// Shared is the bytes of its blocks that the paths in SharedWith reach too.
	// Elsewhere is the bytes that it reaches and that one of those counts.
	Shared     int64    `json:"shared,omitempty"`
	Elsewhere  int64    `json:"elsewhere,omitempty"`
	SharedWith []string `json:"sharedWith,omitempty"`
	// Repeats is set if it stands for every level of a list or a tree.
	Repeats bool `json:"repeats,omitempty"`
	// Opaque says why its blocks were only counted, and all taken as used.
	Opaque Opaque `json:"opaque,omitempty"`
	// Uncounted marks a path that may hold more: an opaque value on the stack, or
	// a slice of an array off the heap, whose start is not known.
	Uncounted bool `json:"uncounted,omitempty"`
	// Merged is set if it also stands for the paths below it, past [MaxPaths].
	Merged bool `json:"merged,omitempty"`
}

// MaxPaths is about the most paths that are told apart.
const MaxPaths = 2000

// Opaque is a kind of value that has no types to follow.
type Opaque string

// The opaque values.
const (
	Closure Opaque = "closure"
	Channel Opaque = "channel"
	Unsafe  Opaque = "unsafe"  // an unsafe.Pointer
	Library Opaque = "library" // the insides of a type that has its own lock or goroutine
)

// Class is the blocks of one size class.
type Class struct {
	Class  int   `json:"class"` // 0 for whole pages
	Size   int64 `json:"size"`  // of a block; 0 for whole pages
	Blocks int64 `json:"blocks"`
	Parts
}

// Loss is memory that a change to the user's own code would free, if nothing outside the value holds it.
type Loss struct {
	Kind   LossKind `json:"kind"`
	Path   string   `json:"path"`
	Type   string   `json:"type"`
	Text   bool     `json:"text,omitempty"`   // the type is a string
	Holder string   `json:"holder,omitempty"` // the struct whose field the path is
	Frees  int64    `json:"frees"`
	// Bytes is all of the blocks concerned, and Used what is in use of them.
	Bytes int64 `json:"bytes"`
	Used  int64 `json:"used"`
	// With is the other paths that hold some of the blocks, and must let go too.
	// Holders then has every path, with the Kind of change to make there and the bytes that it has Used.
	With    []string `json:"with,omitempty"`
	Holders []Loss   `json:"holders,omitempty"`
	// For [Padded], the fields in their best order, and the struct's size now and then.
	Fields   []string `json:"fields,omitempty"`
	Size     int64    `json:"size,omitempty"`
	BestSize int64    `json:"bestSize,omitempty"`
}

// LossKind is a way to lose memory.
type LossKind string

// The kinds of loss.
const (
	Piece     LossKind = "piece"    // a small part keeps a large block
	Roomy     LossKind = "spare"    // capacity that is not used
	PastLen   LossKind = "past-len" // pointers between len and cap
	Outside   LossKind = "outside"  // pointers before the start, or past the cap
	Padded    LossKind = "padding"
	SparseMap LossKind = "map" // it has held more than it does
)
