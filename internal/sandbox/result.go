package sandbox

import (
	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/sim"
)

// Result is what a program does.
type Result struct {
	Source    sim.Source `json:"source"`
	Target    sim.Target `json:"target"`
	Code      string     `json:"code"`
	Steps     []Step     `json:"steps"`
	Stdout    string     `json:"stdout"`
	Panic     string     `json:"panic,omitempty"` // as the runtime prints it; the last step shows it
	PanicLine int        `json:"panicLine,omitempty"`
	// OtherPanics are those of other parts of that statement. Go does not say which comes first.
	OtherPanics []string `json:"otherPanics,omitempty"`
	Problem     *Problem `json:"problem,omitempty"`
}

// Problem is why a program was not followed past a line.
type Problem struct {
	Line   int         `json:"line"`
	Kind   ProblemKind `json:"kind"`
	Detail string      `json:"detail,omitempty"`
}

// ProblemKind also says what a problem's Detail is.
type ProblemKind string

// The kinds of problem.
const (
	Syntax        ProblemKind = "syntax"  // the parser's message
	Invalid       ProblemKind = "invalid" // why it does not compile
	Outside       ProblemKind = "outside" // code that the sandbox does not take
	OpenOrder     ProblemKind = "order"   // a read that a compiler may put before or after a call that changes it
	TooManyRounds ProblemKind = "rounds"
	TooMuchWork   ProblemKind = "work"
	TooMuchOutput ProblemKind = "output"
)

// Step is the state after a statement. Its addresses are made up.
type Step struct {
	Line int `json:"line"`
	live.Memory
	Scalars []Scalar `json:"scalars,omitempty"`
	Calls   []Call   `json:"calls,omitempty"`
	Folded  int64    `json:"folded,omitempty"` // statements since the step before that have no step
	Stdout  int64    `json:"stdoutBytes"`      // printed by now
}

// Scalar is a variable that is a number or a bool.
type Scalar struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Call is an append, a function of package slices that appends, or the conversion of a string.
type Call struct {
	Line int    `json:"line"`
	Func string `json:"func"`           // "append", "slices.Insert", "[]byte"…
	From string `json:"from,omitempty"` // the array that it was given, if that had room for any element
	To   string `json:"to,omitempty"`   // the array of its result
	Len  int64  `json:"len"`
	Cap  int64  `json:"cap"`
	// Grown is set if it outgrew its array, and Converted for a conversion.
	Grown     *sim.Step      `json:"grown,omitempty"`
	Converted *sim.Converted `json:"converted,omitempty"`
	// OffHeap is the other caps that it could have if the slice did not escape.
	OffHeap []int64 `json:"offHeap,omitempty"`
	// Overwrites are the first few, those that change a value first, and MoreOverwrites counts the rest.
	Overwrites     []Overwrite `json:"overwrites,omitempty"`
	MoreOverwrites int         `json:"moreOverwrites,omitempty"`

	from, to *array
}

// Overwrite is an element, within the len of a slice that the statement does not assign, that a call wrote.
type Overwrite struct {
	Name  string `json:"name"`
	Index int64  `json:"index"`
	Old   string `json:"old"`
	New   string `json:"new"`

	holder slot
}
