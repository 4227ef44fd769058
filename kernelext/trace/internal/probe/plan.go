// Package probe is built into a traced program, whose instrumented source calls
// its hooks. It follows the slices in scope, looks for bugs, and reports to the
// tracer over a pipe.
//
// No hook lets its arguments escape. The probe still keeps pointers into the
// main goroutine's stack, which is sound only because [Start] grows that stack
// once, and following stops before it could move again.
package probe

import "github.com/slicelab/slicelab/internal/live"

// Plan is what the tracer knows from the source. Hooks name its parts by index.
type Plan struct {
	Vars  []Var
	Sites []Site
}

// Var is a variable that may hold slices or strings.
type Var struct {
	Name    string
	Owner   int  // the entry site of the function that declares it
	LastUse int  // the Pos after which the program is done with it
	Element bool // it points at an element of a slice
	Copied  bool // its last use is to copy it
	// ByAddress is set if the hooks pass a pointer to it.
	ByAddress bool
}

// Site is a statement, the start of a block, or an append.
type Site struct {
	Line, Pos int
	Kind      string // of the step that it makes; empty if it makes none
	Func      string
	Scope     []int
	// Uses are those of the statement or, for an append, of the rest of its statement.
	Uses     []Use
	Inlined  bool // it is the entry of a function that the plain build inlines
	Discards bool // it drops the result of its call

	// The rest is for appends.
	Listed       int   // the elements that it adds, unless they are spread
	Concatenates bool  // it joins two slices into a third
	Library      bool  // it is a function of package slices
	Stored       bool  // its result goes back into a field or through a pointer
	Filters      []Use // the slices that it filters in place
	Lost         Loss
	// Regrow asks for the capacity that the model gives in Place. The buffer of
	// a "stack" serves once per call.
	Regrow bool
	Place  string
}

// Loss is whether an append to a parameter can reach the caller.
type Loss int

// The losses.
const (
	NotLost         Loss = iota
	Lost                 // the function does nothing with the result
	LostIfDiscarded      // the function only returns it
)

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
	Keeps                   // uses it other than to copy it
	Touches                 // hands it to code that may fill it
	Indexes                 // indexes it
	Hides                   // gives it to something that may hold it where the probe cannot see
	Cuts                    // takes a part of it
	Clips                   // limits its capacity, to force a copy
	Reuses                  // empties or drains it, to use its array again
)

// Event is one line that the probe sends. One field is set.
type Event struct {
	Step    *Step    `json:",omitempty"`
	Finding *Finding `json:",omitempty"`
	Retract *Finding `json:",omitempty"`
	Notice  string   `json:",omitempty"`
	Ask     *Growth  `json:",omitempty"` // answered with an [Answer]
}

// Step is a recorded state.
type Step struct {
	Line           int
	Kind, Func     string
	Memory         live.Memory
	Appends        []Append
	Folded         int64
	Stdout, Stderr int64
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
	Line             int
	From, To         string
	NewCap           int64
	OnStack, Regrown bool
}

// Finding is a likely bug.
type Finding struct {
	Kind       string
	Line, Step int
	Message    string
}

// The limits on following.
const (
	MaxSteps       = 400    // recorded
	MaxDepth       = 200    // of calls
	RoundsShown    = 10     // of each statement, whatever changes
	RoundsOfChange = 40     // of each statement, if a header changes
	RoundsWatched  = 1000   // of each statement, for findings
	maxWatched     = 50_000 // statements in all
	maxGrowths     = 200    // reported for each append
)
