package trace

import (
	"github.com/slicelab/slicelab/kernelext/inspect"
	"github.com/slicelab/slicelab/sim"
)

// Result is a traced run.
type Result struct {
	// Source is Simulated for a replay under another target's rules.
	Source sim.Source `json:"source"`
	Target sim.Target `json:"target"`
	Code   string     `json:"code"` // line numbers count from its first line
	// Output is that of the untraced program or, in a replay, of the replay.
	Output
	// Other is set where the second run printed something else: it is the output
	// of the traced run or, in a replay, of the untraced program on this machine.
	Other    *Output   `json:"other,omitempty"`
	Steps    []Step    `json:"steps"`
	Findings []Finding `json:"findings"`
	// Stopped names the limit that ended the program, if one did.
	Stopped string `json:"stopped,omitempty"`
	// Notices say what the steps leave out, model, or may have changed.
	Notices []string `json:"notices,omitempty"`
}

// Output is what a run printed, and how it ended.
type Output struct {
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr,omitempty"` // without a panic's report
	Panic  string `json:"panic,omitempty"`
	Exit   int    `json:"exit"`
}

// Step is the state of the program after one line has run.
type Step struct {
	Line int `json:"line"`
	// Kind is "statement", "call" (on entry), "branch" (on entering a loop round
	// or an arm), "return" (just before it), "end", "panic" or "stopped".
	Kind string `json:"kind"`
	Func string `json:"func"`
	inspect.Contents
	Appends []Append `json:"appends,omitempty"` // reallocations since the step before
	Folded  int64    `json:"folded,omitempty"`  // steps left out since then
	Message string   `json:"message,omitempty"` // of a panic or a stop
	// The bytes that the traced run had printed by now.
	Stdout int64 `json:"stdoutBytes"`
	Stderr int64 `json:"stderrBytes,omitempty"`
}

// Append is an append that took a new array.
type Append struct {
	Line   int    `json:"line"`
	From   string `json:"from,omitempty"` // the old array, if there was one
	To     string `json:"to"`
	OldCap int64  `json:"oldCap"`
	Cap    int64  `json:"cap"`
	// Why is the model's account of Cap. It is nil if the model has none.
	Why *sim.Appended `json:"why,omitempty"`
	// Modelled marks a capacity that the model supplied and the runtime did not.
	Modelled bool `json:"modelled,omitempty"`
	// Affected marks a capacity that tracing may have changed.
	Affected bool `json:"affected,omitempty"`
}

// Finding is a likely bug.
type Finding struct {
	// Kind is "overwrite", "stale-alias", "lost-append", "leading-zeros" or "retained".
	Kind    string `json:"kind"`
	Line    int    `json:"line"`
	Step    int    `json:"step"` // the index of the step that shows it
	Message string `json:"message"`
	Cure    string `json:"cure"`
}

// Compilation is what the compiler made of a snippet.
type Compilation struct {
	Source sim.Source     `json:"source"`
	Target sim.Target     `json:"target"`
	Lines  []CompiledLine `json:"lines"`
}

// CompiledLine is one line of source.
type CompiledLine struct {
	Line     int      `json:"line"`
	Code     string   `json:"code"`
	Verdicts []string `json:"verdicts,omitempty"` // of escape analysis
	Calls    []string `json:"calls,omitempty"`    // to the runtime, for memory
	Assembly []string `json:"assembly,omitempty"`
}
