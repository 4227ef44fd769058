package report

import "github.com/slicelab/slicelab/sim"

// Action is what to do about a site.
type Action string

// The actions. For a strings.Builder or a bytes.Buffer the first two are a Grow.
const (
	Reserve Action = "reserve" // make room for the length that the code knows
	StartAt Action = "start"   // start at a fixed capacity
	Double  Action = "double"  // double a long slice, where append adds a quarter
	Leave   Action = "leave"
)

// Reason is why a site is best left alone.
type Reason string

// The reasons.
const (
	NoRegrowth   Reason = "no-regrowth"      // each slice is allocated once
	CostsBytes   Reason = "costs-bytes"      // fewer allocations would take more bytes
	SavesLittle  Reason = "saves-little"     // the best change is not worth a line
	Uncertain    Reason = "too-few-samples"  // the saving is within the sampling error
	LadderUnread Reason = "unread"           // see [Ladder.Unread]
	Elsewhere    Reason = "starts-elsewhere" // the slices arrive with a capacity
	Shared       Reason = "shared"           // it is appended to under another name: spare room would be shared
	NoPlace      Reason = "no-place"         // no edit of a few lines reaches its growth
	Covered      Reason = "covered"          // it is generic code, and the advice for another element changes it too
	InLibrary    Reason = "in-library"       // another module's code or the standard library allocates
	OwnerUnknown Reason = "owner-unknown"    // a Buffer or a Builder grows behind a writer, and no line names it
	Accumulates  Reason = "accumulates"      // a loop adds to a string, and so copies it each time
	NotYours     Reason = "test-or-generated"
)

// Risk is why a change may do harm on other input. Such a change stays out of a patch.
type Risk string

// The risks.
const (
	OneInput  Risk = "one-input"  // the capacity is fitted to the input that was profiled
	AddsFewer Risk = "adds-fewer" // the loop filters, or may end early and keep the slice
	Reachable Risk = "reachable"  // other code can reach the slice, or tell whether it is nil, meanwhile
	Untrusted Risk = "untrusted"  // the count may come from the input, and the loop may fail long before it gets there
)

// Advice is the best change to a site, with its simulated effect.
type Advice struct {
	Source sim.Source `json:"source"`
	Action Action     `json:"action"`
	Reason Reason     `json:"reason,omitempty"` // for Leave
	Risk   Risk       `json:"risk,omitempty"`
	Cap    int64      `json:"cap,omitempty"`    // for StartAt
	Length string     `json:"length,omitempty"` // for Reserve: a Go expression
	// Past is set if the change waits until a slice outgrows this capacity.
	Past int64    `json:"past,omitempty"`
	Code []string `json:"code,omitempty"` // the lines to write
	At   *Place   `json:"at,omitempty"`   // where they go
	// Before is the site's measured cost and that of the allocations that the
	// change replaces too: the slice's copy off the stack, and in generic code the same lines for other elements.
	Before    Cost `json:"before"`
	Predicted Cost `json:"predicted"`
	Saves     Cost `json:"saves"`
	// Bytes bounds the predicted bytes, where they rest on samples or on lengths
	// that a profile does not hold.
	Bytes *Interval `json:"bytesInterval,omitempty"`
	// Trial is set once a patch has been asked for.
	Trial *Trial `json:"trial,omitempty"`
}

// Verdict is what became of a change that was advised.
type Verdict string

// The verdicts. All but Proven leave the change out of the patch.
const (
	Proven        Verdict = "proven"
	TooSmall      Verdict = "too-small" // for the whole program, so it was not tried
	BreaksBuild   Verdict = "breaks-build"
	BreaksTest    Verdict = "breaks-test"
	ChangesOutput Verdict = "changes-output"
	NotReached    Verdict = "not-reached" // by the tests or the program that were run
	NoHelp        Verdict = "no-help"
	Risky         Verdict = "risky" // see [Advice.Risk]; it was not tried
	// Earlier releases tried a fitted capacity on other benchmarks. Their reports may say that there
	// was none, or that one allocated more.
	Fitted         Verdict = "fitted"
	CostsElsewhere Verdict = "costs-elsewhere"
)

// Trial is a change, built and run.
type Trial struct {
	Source  sim.Source `json:"source"`
	Verdict Verdict    `json:"verdict"`
	// Failed is the test that it breaks. In a report of an earlier release it may be a benchmark
	// that allocated more with it, or with a change that it replaced.
	Failed string `json:"failed,omitempty"`
	// Before and After are the site's cost. After is known for Proven and NoHelp.
	Before Cost `json:"before"`
	After  Cost `json:"after"`
}

// Proof is the patch of all proven changes, and the whole program with and without it.
type Proof struct {
	Source   sim.Source `json:"source"`
	Workload Workload   `json:"workload"`
	Diff     string     `json:"diff"` // empty if no change was proven
	Root     string     `json:"-"`    // the folder that its paths start from
	Changes  int        `json:"changes"`
	Tested   []string   `json:"tested"`          // the packages in which a test ran with the patch
	Tests    int        `json:"tests,omitempty"` // how many ran, without subtests
	// Benchmarks is set only by earlier releases: how many others allocated no more with the patch.
	Benchmarks int     `json:"benchmarks,omitempty"`
	Output     *Output `json:"output,omitempty"` // for a program
	// AlreadyFailing lists the tests that fail without the patch too.
	AlreadyFailing []string `json:"alreadyFailing,omitempty"`
	Before         Cost     `json:"totalBefore"`
	After          Cost     `json:"totalAfter"`
	Timings        []Timing `json:"timings,omitempty"`
}

// Output says how much of a program's standard output is known to be the same with the patch.
type Output struct {
	Lines int `json:"lines"`
	// Varying counts the lines that differ between runs without the patch. Only
	// their other words were compared, if any.
	Varying int `json:"varying"`
	// Uncompared is set if even the number of lines differs between such runs.
	Uncompared bool `json:"uncompared,omitempty"`
}

// Timing compares the time of one benchmark, or of a whole run, without profiling.
type Timing struct {
	Name   string  `json:"name"`
	Rounds int     `json:"rounds"`
	Before Time    `json:"before"`
	After  Time    `json:"after"`
	P      float64 `json:"p"` // of the Mann-Whitney U test
	// Differs reports whether the difference is beyond noise, at p < 0.05.
	Differs bool `json:"differs"`
}

// Time is a median in seconds, with its 95% confidence interval.
type Time struct {
	Median float64 `json:"median"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
}
