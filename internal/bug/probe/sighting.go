package probe

// What is a kind of sighting.
type What int

// What can be sighted, and the fields that it sets.
const (
	// Ran is a statement that has run.
	Ran What = iota
	// Overwrote is an append that changed memory which had been in use.
	Overwrote
	// OverwroteRead is an append that wrote over the element Name, of a slice that was then read.
	OverwroteRead
	// Shared is an append that left its result in the array of a slice that had elements.
	Shared
	// Diverged is a write that did not reach the element Name since the append Other, and that was then read.
	Diverged
	// AfterZeros is an append behind the Len zeros of the make Other. Count elements have followed them.
	AfterZeros
	// ZerosFilled is a make whose zeros were written after an append.
	ZerosFilled
	// Changed is a kept slice whose elements changed later.
	Changed
	// Refilled is a kept slice whose memory was kept again by Other, with other contents.
	Refilled
	// Repeated is a slice that was kept more than once as it was, and then changed.
	Repeated
	// Piece is a kept slice or string of Len bytes, within Count bytes.
	Piece
	// OnlyHolder is the cut that left Name, of Len bytes, as all that holds an array of Count bytes.
	OnlyHolder
	// LeftBehind is an assignment that left Count elements with pointers outside a slice.
	LeftBehind
	// LargeHeap is a census that found a mebibyte or more.
	LargeHeap
	// Skipped is a loop that went on after the assignment Other had deleted from its slice.
	Skipped
	// Recopied is an assignment that has moved a slice Count times, up to Len elements.
	Recopied
	// CopiedShort is a copy of Count elements into Len, with room for Cap.
	CopiedShort
	// CopiedSome is a copy into a slice that had a length.
	CopiedSome
)

// Sighting is something that a site did. A later one with the same key replaces its numbers.
type Sighting struct {
	What            What
	Site, Step      int
	Other           int    // a site
	Name, Func      string // Func is set if Name is in another function
	Len, Cap, Count int
	Blank           bool // the kept slice held only zeros
	Pointer         bool // one of the two that diverged is a pointer to the element
}

// Key is the same for sightings that tell of the same thing.
func (s Sighting) Key() [3]int {
	if s.What == Refilled || s.What == AfterZeros {
		return [3]int{int(s.What), s.Site, s.Other}
	}
	return [3]int{int(s.What), s.Site}
}

var (
	sighted = map[[3]int]bool{}
	notable bool // whether the next step shows a sighting
)

// sight reports a sighting, unless it has been reported.
func sight(s Sighting) {
	if !sighted[s.Key()] {
		s.Step, notable = stepFor(s.Site), true
		update(s)
	}
}

// tally is [sight] for one whose numbers go on changing.
func tally(s Sighting) {
	if sighted[s.Key()] {
		update(s)
	}
	sight(s)
}

func update(s Sighting) {
	sighted[s.Key()] = true
	send(Event{Sighting: &s})
}

// Reach notes that a statement has run.
//
//go:noinline
func Reach(site int) {
	if !Spent(site) {
		mu.Lock()
		defer mu.Unlock()
		spend(site)
		sight(Sighting{What: Ran, Site: site})
	}
}
