// Package probe is built into a traced program, whose instrumented source calls
// its hooks. It reports to the tracer over a pipe, and has two parts.
//
// The steps follow the variables of each goroutine that has a lane. No hook lets its
// arguments escape. The probe still keeps pointers into those goroutines' stacks,
// which is sound only because each is grown once, and following stops before it
// could move again or be freed.
//
// The sensors see one operation each, in any goroutine, and report observations:
// what happened to memory, with no opinion on whether it was meant.
package probe

import "github.com/slicelab/slicelab/internal/live"

// Plan is what the tracer knows from the source. Hooks name its parts by index.
type Plan struct {
	Vars  []Var
	Sites []Site
	Test  bool // the program is a test binary
}

// Var is a variable that may hold slices or strings.
type Var struct {
	Name    string
	Owner   int  // the entry site of the function that declares it
	LastUse int  // the Pos after which the program does not name it
	Points  bool // it may hold pointers to elements of slices
	// ByAddress is set if the hooks pass a pointer to it.
	ByAddress bool
}

// Site is a statement, the start of a block, an append or a sensor.
type Site struct {
	Pos, End int
	Func     string
	Steps    bool   // it is a statement or the start of a block
	Kind     string // of the step that it makes; empty if it makes none
	Round    bool   // it starts a round of a loop
	Scope    []int
	// Uses are those of the statement or, for an append, of the rest of its statement.
	Uses    []Use
	Inlined bool // it is the entry of a function that the plain build inlines
	Within  bool // no step follows it on its own line, so an observation makes one
	Shifts  bool // it moves elements within an array, as slices.Insert and slices.Delete do

	// Until is set for a sensor whose slice goes into a local variable. It is the Pos of that variable's last use.
	Until int

	Blocks bool // it may wait for another goroutine
	Sends  bool // it sends on a channel
	Begins bool // the steps begin here, if any site says so
	Leads  bool // it is the entry of a call that may be running when they begin

	// The rest is for appends.
	Listed  int  // the elements that it adds, unless they are spread
	Derives bool // another header may still hold the slice that it appends to
	Library bool // it is a function that appends
	Stored  bool // its result goes back into a field or through a pointer
	// Regrow asks for the capacity that the model gives in Place. The buffer of
	// a "stack" serves once per call.
	Regrow bool
	Place  string
}

// Use is a mention of a variable, or of the part of it that Path names.
type Use struct {
	Var  int
	Path string
	How  How
}

// How is a set of ways in which a slice is used.
type How int

// The ways.
const (
	Assigns How = 1 << iota // replaces its header
	Reads                   // depends on its elements
	Clips                   // limits its capacity, to force a copy
	Extends                 // assigns it the result of an append to itself
)

// Event is one line that the probe sends. One field is set.
type Event struct {
	Step        *Step        `json:",omitempty"`
	Observation *Observation `json:",omitempty"`
	Gap         Gap          `json:",omitempty"`
	Goroutine   int          `json:",omitempty"` // the entry site of the next lane
	Unfollowed  int          `json:",omitempty"` // goroutines without one, so far
	Ask         *Growth      `json:",omitempty"` // answered with an [Answer]
}

// Gap is a reason why the steps leave something out.
type Gap string

// The gaps.
const (
	Goroutines Gap = "goroutines"
	DeepStack  Gap = "stack"
	Unreadable Gap = "unreadable"
	DeepCalls  Gap = "depth"
	ManyRounds Gap = "rounds"
	ManySteps  Gap = "steps"
)

// Step is a recorded state.
type Step struct {
	Site, Goroutine int
	Kind, Func      string
	Memory          live.Memory
	Appends         []Append
	Folded          int64
	Uncounted       bool // more were folded than Folded says
	Stale           bool // the headers are as they were last seen
	Stdout, Stderr  int64
}

// Growth is an append to a full slice.
type Growth struct {
	Elem          string // a type expression with the element's layout
	Len, Cap, Add int64
	Place         string
}

// Answer is the model's capacity for a [Growth].
type Answer struct {
	Cap      int
	InBuffer bool
}

// Append is a reallocation.
type Append struct {
	Growth
	Site             int
	From, To         string
	NewCap           int64
	OnStack, Regrown bool
}

// The limits on following.
const (
	MaxSteps       = 400 // recorded
	MaxGoroutines  = 16  // followed, besides the main one
	MaxDepth       = 200 // of calls
	MaxSites       = 1 << 18
	RoundsShown    = 10     // of each statement, whatever changes
	RoundsOfChange = 40     // of each statement, if a header changes
	RoundsWatched  = 1000   // of each statement and sensor
	maxWatched     = 50_000 // statements in all
	maxGrowths     = 200    // reported for each append
)

// Ends reports whether there are no steps after a gap.
func (g Gap) Ends() bool { return g == DeepStack || g == Unreadable }
