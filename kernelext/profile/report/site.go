package report

import "github.com/slicelab/slicelab/sim"

// Via is what allocates at a site.
type Via string

// The growers.
const (
	Append  Via = "append"
	Builder Via = "builder" // strings.Builder
	Buffer  Via = "buffer"  // bytes.Buffer
	Slices  Via = "slices"  // package slices
	Library Via = "library" // strconv.AppendInt and its kin
)

// What makes a slice or a string at its full size.
const (
	Make       Via = "make"
	Literal    Via = "literal"    // []T{…}, or the arguments of a variadic call
	Conversion Via = "conversion" // []byte(s), string(b) and their kin
	Concat     Via = "concat"     // a + b
	Moved      Via = "moved"      // the copy of a slice that grew on the stack, and is returned
	ReadAll    Via = "read-all"   // io.ReadAll
	Call       Via = "call"       // any other call to another module or to the standard library
)

// The parts of [Report.Kinds] that have no sites.
const (
	Outside   Via = "outside"    // slices and strings that no line of these packages leads to
	Testing   Via = "testing"    // those of package testing itself, which run the work and are none of it
	Untold    Via = "untold"     // blocks from inside a library, of which a saved profile does not tell what they are
	NotSlices Via = "not-slices" // structs, maps, closures and the like
)

// HasSites reports whether it is none of those.
func (v Via) HasSites() bool { return v != Outside && v != Testing && v != Untold && v != NotSlices }

// Grows reports whether it adds to a slice that is there, and does not make one at its full size.
func (v Via) Grows() bool {
	return v == Append || v == Builder || v == Buffer || v == Slices || v == Library
}

// IsWriter reports whether it is a strings.Builder or a bytes.Buffer.
func (v Via) IsWriter() bool { return v == Builder || v == Buffer }

// Site is the lines that grow one variable or field, or one expression that makes
// a slice or a string. Its place is that of the line that allocates most or, for a
// Buffer behind a writer, of the line that hands it on. Its cost is measured.
type Site struct {
	Place
	Cost
	Function string   `json:"function"`
	Variable string   `json:"variable"`
	Via      Via      `json:"via"`
	Elem     sim.Elem `json:"elem"`
	Share    float64  `json:"share"` // of the whole program's bytes, 0 to 1
	// Callee is the function that allocates, for Call and ReadAll.
	Callee string `json:"callee,omitempty"`
	InUse  Cost   `json:"inUse"` // the part that was alive when the profile was written
	// Losses is what it takes beyond its need, besides regrowth, the most first.
	Losses []Loss `json:"losses,omitempty"`
	// ThrownAway is the bytes of the blocks that were outgrown, and Kept those of
	// the blocks that slices ended in. Both are 0 if the ladder is unread.
	ThrownAway int64    `json:"thrownAway"`
	Kept       int64    `json:"kept"`
	Sampled    *Sampled `json:"sampled,omitempty"`
	Lines      []Line   `json:"lines"`
	Excerpt    Excerpt  `json:"excerpt"`
	Ladder     Ladder   `json:"ladder"`
	// Callers splits the site by the line that called its function, if several did.
	Callers []Caller `json:"callers,omitempty"`
	// Starts is the simulated cost of starting each slice on each rung.
	Starts []Start `json:"starts,omitempty"`
	// Counted holds the slices' true lengths, where a run could count them.
	Counted []Count `json:"counted,omitempty"`
	Advice  Advice  `json:"advice"`
}

// Sampled is how well a sampled profile knows a cost.
type Sampled struct {
	Samples     int64    `json:"samples"`
	Allocations Interval `json:"allocations"`
	Bytes       Interval `json:"bytes"`
}

// Line is one line's part of a site.
type Line struct {
	Place
	Cost
	Code string `json:"code"`
	// Other is what else the line allocates, such as the element that it
	// appends. pprof shows the sum of both.
	Other Cost `json:"other,omitzero"`
}

// Excerpt is the source around a site.
type Excerpt struct {
	First int      `json:"first"` // the number of its first line
	Lines []string `json:"lines"`
}

// Caller is the part of a site that is reached from one line.
type Caller struct {
	Place
	Cost
	Function   string `json:"function"`
	ThrownAway int64  `json:"thrownAway"`
	Ladder     Ladder `json:"ladder"`
	InUse      Cost   `json:"inUse"`
	// Advice is set if this caller's slices would gain by starting at a capacity. It has no code.
	Advice *Advice `json:"advice,omitempty"`
}

// Unread is why a ladder does not tell where slices ended.
type Unread string

// The reasons.
const (
	Skips        Unread = "skips-rungs"   // appends of many elements at once enter it anywhere
	ManyStarts   Unread = "many-starts"   // slices arrive with many capacities
	Slides       Unread = "slides"        // the slice is cut from the front, like a queue
	SharedLine   Unread = "shared-line"   // of earlier releases: the line grows several slices
	UnknownElem  Unread = "unknown-elem"  // the element is a type parameter
	OtherSizes   Unread = "other-sizes"   // of earlier releases: no slice of this element takes such blocks
	BehindWriter Unread = "behind-writer" // other lines may grow the same Buffer or Builder
	NotSeen      Unread = "not-seen"      // the blocks are a library's, or those of a string that is added to
	FewSamples   Unread = "too-few-samples"
)

// Ladder is the blocks that a site's slices took as they grew.
type Ladder struct {
	Unread Unread `json:"unread,omitempty"`
	Slices int64  `json:"slices"`
	Rungs  []Rung `json:"rungs"` // smallest first
}

// Rung is one size of block.
type Rung struct {
	Block       int64 `json:"block"` // bytes; 0 for the compiler's buffer on the stack
	Cap         int64 `json:"cap"`
	From        int64 `json:"from"` // the capacity that was outgrown to get here
	Allocations int64 `json:"allocations"`
	Ended       int64 `json:"ended"` // slices that grew no further
	// Packed marks the 16-byte blocks that smaller arrays without pointers share.
	// The profile counts the blocks and not the arrays.
	Packed  bool     `json:"packed,omitempty"`
	Sampled *Sampled `json:"sampled,omitempty"`
}

// Start is the cost of a site if its slices start at Cap. Cap 0 is as they are.
type Start struct {
	Cap int64 `json:"cap"`
	Cost
}

// Count is how many slices had one length.
type Count struct {
	Len    int64 `json:"len"`
	Slices int64 `json:"slices"`
}

// Lengths returns a length for each slice, or nil if the profile does not tell.
// Unless they were Counted, those that ended on a rung are spread evenly over
// the lengths that end there. Past [sim.MaxLengths] they are thinned evenly.
func (s Site) Lengths() []int {
	var spans []Rung
	for _, c := range s.Counted {
		spans = append(spans, Rung{From: c.Len - 1, Cap: c.Len, Ended: c.Slices})
	}
	if spans == nil && s.Ladder.Unread == "" {
		spans = s.Ladder.Rungs
	}
	var total float64
	for _, p := range spans {
		total += float64(max(p.Ended, 0))
	}
	var lengths []int
	kept := min(1, sim.MaxLengths/total)
	for _, p := range spans {
		n := int64(float64(p.Ended) * kept)
		for i := range n {
			lengths = append(lengths, int(p.Cap)-int((float64(n-i)-0.5)/float64(n)*float64(p.Cap-p.From)))
		}
	}
	return lengths
}
