package probe

import "github.com/slicelab/slicelab/internal/live"

// What is a kind of observation.
type What string

// What can be observed, and the fields that it sets.
const (
	// Ran is a statement that has run.
	Ran What = "Ran"
	// Overwrote is an append that changed memory which had been in use.
	Overwrote What = "Overwrote"
	// OverwroteRead is an append that wrote over the element Name, of a slice that was then read.
	OverwroteRead What = "OverwroteRead"
	// Diverged is a write that did not reach the element Name since the append Other, and that was then read.
	Diverged What = "Diverged"
	// AfterZeros is an append behind the Len zeros of the make Other. Count elements have followed them.
	AfterZeros What = "AfterZeros"
	// Changed is a kept slice whose elements changed later. It lies Count levels of rows deep in what was kept.
	Changed What = "Changed"
	// Refilled is a kept slice whose memory was kept again at the same site, with other contents.
	Refilled What = "Refilled"
	// Repeated is a slice that was kept more than once as it was.
	Repeated What = "Repeated"
	// Piece is a kept slice or string of Len bytes, in a heap block of Count bytes. The site's blocks
	// that are alive have about Cap unused bytes. Other is the first site that holds any of them.
	Piece What = "Piece"
	// Reserved is as Piece, for a make whose room is not used.
	Reserved What = "Reserved"
	// Emptied is as Piece, for a buffer that was larger than its last use needed.
	Emptied What = "Emptied"
	// OnlyHolder is a Piece that left Name, of Len bytes, as all that holds an array of Count bytes.
	OnlyHolder What = "OnlyHolder"
	// LeftBehind is an assignment that left Count elements with pointers outside a slice.
	LeftBehind What = "LeftBehind"
	// LargeHeap is a census that found [LeastFreed] bytes or more.
	LargeHeap What = "LargeHeap"
	// Skipped is a loop that went on after the assignment Other had deleted from its slice.
	Skipped What = "Skipped"
	// Outgrown is a range that ended after the append Other had extended its slice.
	Outgrown What = "Outgrown"
	// Recopied is an assignment that has moved a slice Count times, up to Len elements.
	Recopied What = "Recopied"
	// CopiedShort is a copy of Count elements into Len, with room for Cap.
	CopiedShort What = "CopiedShort"
	// CopiedSome is a copy into a slice that had a length.
	CopiedSome What = "CopiedSome"
	// Exposed is a cut past the length, over elements that are not zero. Count is 2 if it had run before.
	Exposed What = "Exposed"
	// DecodedOver is a decoder that was given old elements: past the length, or from an earlier call.
	DecodedOver What = "DecodedOver"
	// Raced is an append for which a goroutine had read a length of Len, as had another for the append Other.
	Raced What = "Raced"
	// Forked is an append that two goroutines have made to the same header, of Len elements.
	Forked What = "Forked"
	// RaceReported is a statement that the race detector saw race with Other. The tracer adds it.
	RaceReported What = "RaceReported"
)

// Observation is something that a site did. A later one with the same key replaces its numbers.
type Observation struct {
	What            What
	Site            int
	Step            int          `json:",omitempty"` // -1 if it has none
	Kept            *live.Header `json:",omitempty"` // the slice that changed
	Other           int          `json:",omitempty"` // a site
	Name, Func      string       `json:",omitempty"` // Func is set if Name is in another function
	Len, Cap, Count int          `json:",omitempty"`
	ElemSize        int          `json:",omitempty"`
	Blank           bool         `json:",omitempty"` // the kept slice held only zeros
	Pointer         bool         `json:",omitempty"` // one of the two that diverged is a pointer to the element
}

// Key is the same for observations that tell of the same thing.
type Key struct {
	what        What
	site, other int
}

// Key returns the observation's.
func (s Observation) Key() Key {
	if s.What == AfterZeros { // all the appends behind one make count together
		return Key{s.What, 0, s.Other}
	}
	if s.What == Changed {
		return Key{s.What, s.Site, s.Count}
	}
	return Key{s.What, s.Site, 0}
}

var observed = map[Key]bool{}

// report sends an observation, unless it has been reported.
func report(s Observation) {
	if !observed[s.Key()] {
		s.Step, running.notable = stepFor(s.Site), true
		if turn.lane == nil && s.What != Ran && running.top.watching() {
			takeTurn(running.top.site) // so that the next step is its own
		}
		update(s)
	}
}

// tally is [report] for one whose numbers go on changing.
func tally(s Observation) {
	if observed[s.Key()] {
		update(s)
	}
	report(s)
}

func update(s Observation) {
	observed[s.Key()] = true
	send(Event{Observation: &s})
}

// Reach notes that a statement has run.
//
//go:noinline
func Reach(site int) {
	if !Spent(site) {
		lock()
		defer mu.Unlock()
		spend(site)
		report(Observation{What: Ran, Site: site})
	}
}
