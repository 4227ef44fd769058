package sandbox

import (
	"cmp"
	"go/token"

	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/internal/plumbing/expected"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/sim"
)

// Result is what a program does.
type Result struct {
	Source    sim.Source `json:"source"`
	Target    sim.Target `json:"target"`
	Code      string     `json:"code"`
	Steps     []Step     `json:"steps"`
	Stdout    string     `json:"stdout"`
	Stderr    string     `json:"stderr,omitempty"` // from print and println
	Panic     string     `json:"panic,omitempty"`  // as the runtime prints it; the last step shows it
	PanicLine int        `json:"panicLine,omitempty"`
	// OtherOutputs is what else go run might print, and Doubts has the reason for each.
	OtherOutputs []string `json:"otherOutputs,omitempty"`
	Doubts       []Doubt  `json:"doubts,omitempty"`
	// Untried is set if the limits left some answers to the doubts untried.
	Untried  bool             `json:"untried,omitempty"`
	Expected *expected.Output `json:"expected,omitempty"` // from a last comment "// Output:"
	Problem  *Problem         `json:"problem,omitempty"`
}

// Difference returns where an output that go run might give first differs from the expected one, or nil.
func (r Result) Difference() *expected.Difference {
	if r.Expected == nil {
		return nil
	}
	outputs := append([]string{r.Stdout}, r.OtherOutputs...)
	return cmp.Or(xslices.Map(outputs, r.Expected.Compare)...)
}

// Solved reports whether the program is an exercise that runs to its end and prints what it should.
func (r Result) Solved() bool {
	return r.Expected != nil && r.Problem == nil && r.Panic == "" && r.Difference() == nil
}

// Doubt is something that only the real compiler or runtime can decide.
type Doubt struct {
	Kind  DoubtKind `json:"kind"`
	Name  string    `json:"name,omitempty"`
	Panic string    `json:"panic,omitempty"` // that the other output ends with

	which int // of those with one kind and name
}

// DoubtKind also says what a doubt's Name is.
type DoubtKind string

// The kinds of doubt.
const (
	Inlining  DoubtKind = "inlining"  // of the named function
	Capture   DoubtKind = "capture"   // whether the named variable, which a closure uses, gets a stack buffer
	Temporary DoubtKind = "temporary" // whether append(s[:0], x) has a stack buffer, or another such append took it
	ReadOrder DoubtKind = "order"     // of a read and a call in one statement
	MapOrder  DoubtKind = "map order" // in a range loop
)

// Problem is why a program was not followed past a line.
type Problem struct {
	Line   int         `json:"line"`
	Kind   ProblemKind `json:"kind"`
	Detail string      `json:"detail,omitempty"`

	pos token.Pos // of one that the checks found
}

// ProblemKind also says what a problem's Detail is.
type ProblemKind string

// The kinds of problem.
const (
	Syntax        ProblemKind = "syntax"  // the parser's message
	Invalid       ProblemKind = "invalid" // the type checker's message
	Outside       ProblemKind = "outside" // what the sandbox does not take
	TooMuchWork   ProblemKind = "work"
	TooDeep       ProblemKind = "depth"
	TooMuchOutput ProblemKind = "output"
)

// Step is the state after a statement, or at the start of a function. Its addresses are made up.
type Step struct {
	Line    int    `json:"line"`
	Entered string `json:"entered,omitempty"` // the function that has just been called
	live.Memory
	Scalars []Scalar `json:"scalars,omitempty"`
	Calls   []*Call  `json:"calls,omitempty"`
	Folded  int64    `json:"folded,omitempty"` // statements since the step before that have no step
	Stdout  int64    `json:"stdoutBytes"`      // printed by now
}

// Scalar is a variable that is a number or a bool.
type Scalar struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Call is an append, a function of package slices that appends, the conversion of a string,
// or the move of a slice from its stack buffer to the heap.
type Call struct {
	Line int    `json:"line"`
	Func string `json:"func"`           // "append", "slices.Insert", "[]byte", [Move]…
	From string `json:"from,omitempty"` // the array that it was given, if that had room for any element
	To   string `json:"to,omitempty"`   // the array of its result
	Len  int64  `json:"len"`
	Cap  int64  `json:"cap"`
	// Grown is set if it outgrew its array, and Converted for a conversion.
	Grown     *sim.Step      `json:"grown,omitempty"`
	Converted *sim.Converted `json:"converted,omitempty"`
	OnStack   bool           `json:"onStack,omitempty"` // it took a stack buffer
	// Overwrites are the first few, those that change a value first, and MoreOverwrites counts the rest.
	Overwrites     []Overwrite `json:"overwrites,omitempty"`
	MoreOverwrites int         `json:"moreOverwrites,omitempty"`

	from, to *block
	replaced map[pointer]value // what each element held before the call wrote it
}

// Changed returns the listed overwrites that left another value.
func (c *Call) Changed() []Overwrite { return xslices.Filter(c.Overwrites, Overwrite.changes) }

// Move is the Func of a call that the compiler adds.
const Move = "move to heap"

// Overwrite is an element that a call wrote, within the len of a slice that the statement does not assign.
type Overwrite struct {
	Name  string `json:"name"`
	Scope string `json:"scope,omitempty"` // the function that has the slice, if it is not the running one
	Index int64  `json:"index"`
	Old   string `json:"old"`
	New   string `json:"new"`

	holder pointer
	frame  *frame
}

func (o Overwrite) changes() bool { return o.Old != o.New }
