package trace

import (
	"time"

	"github.com/slicelab/slicelab/internal/plumbing/expected"
	"github.com/slicelab/slicelab/kernelext/inspect"
	"github.com/slicelab/slicelab/kernelext/trace/internal/hooks"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
	"github.com/slicelab/slicelab/kernelext/trace/internal/trial"
	"github.com/slicelab/slicelab/sim"
)

// Result is a traced run.
type Result struct {
	// Source is Simulated for a replay under another target's rules.
	Source    sim.Source `json:"source"`
	Target    sim.Target `json:"target"`
	Toolchain sim.Target `json:"toolchain"` // that ran it
	Code      string     `json:"code"`      // line numbers count from its first line
	// In a trace of a folder or of several files, every line has its file. File is that of
	// Code, and Files is each that a step or a finding is in.
	File  string `json:"file,omitempty"`
	Files []File `json:"files,omitempty"`
	Test  bool   `json:"test,omitempty"` // the program is a package's tests
	From  string `json:"from,omitempty"` // where the steps were to begin
	// Goroutines are numbered from 1 in the steps. UnfollowedGoroutines counts the others that ran the user's code.
	Goroutines           []Goroutine `json:"goroutines,omitempty"`
	UnfollowedGoroutines int         `json:"unfollowedGoroutines,omitempty"`
	// UnfollowedCode is the module's packages and files that were built in and not examined.
	UnfollowedCode []string `json:"unfollowedCode,omitempty"`
	// ForcedRace is set if the traced run had a schedule that slicelab chose, to lose an append.
	ForcedRace bool `json:"forcedRace,omitempty"`
	// Module is the user's module that it was built in. Outside one, Fetched is
	// the modules that its imports came from, as path@version.
	Module     string   `json:"module,omitempty"`
	Fetched    []string `json:"fetched,omitempty"`
	BuildFlags []string `json:"buildFlags,omitempty"`
	// Output is that of the untraced program or, in a replay, of the replay.
	Output
	// Other is set where the second run printed something else: it is the output
	// of the traced run or, in a replay, of the untraced program on this machine.
	Other *Output `json:"other,omitempty"`
	// Expected is what a last comment "// Output:" says that the program prints.
	// Difference is set if it printed something else.
	Expected   *Expected   `json:"expected,omitempty"`
	Difference *Difference `json:"difference,omitempty"`
	// NoInput is set if the program reads standard input, and got none.
	NoInput  bool      `json:"noInput,omitempty"`
	Steps    []Step    `json:"steps"`
	Findings []Finding `json:"findings"`
	// Notes are like findings, for code that may be meant. Sharing that changes the output is one or the other.
	Notes []Finding `json:"notes,omitempty"`
	// Checked is the kinds of finding that were looked for.
	Checked []string `json:"checked"`
	// Varies is set if the program leaves something to chance, such as the order of a map.
	Varies bool `json:"varies,omitempty"`
	Runs   int  `json:"runs"` // of the program, with and without cures
	// Cleared is the lines where a cure was tried and made no difference. Untried
	// is those that only a cure could judge, and Skipped says why none did:
	// "off", "silent", "stopped", "replay", "build" or "limit".
	Cleared []int  `json:"cleared,omitempty"`
	Untried []int  `json:"untried,omitempty"`
	Skipped string `json:"skipped,omitempty"`
	// ClearedAt, UntriedAt and AffectedAt are such lines with their files, if they have any.
	ClearedAt  []Place `json:"clearedAt,omitempty"`
	UntriedAt  []Place `json:"untriedAt,omitempty"`
	AffectedAt []Place `json:"affectedAt,omitempty"`
	// Reached are the user's files that changed while altered code ran in a copy of
	// the tree. It can still write them through an absolute path or a link.
	Reached []string `json:"reached,omitempty"`
	// Limit is the one that ended a run, if one did: "time", "input", "output" or
	// "memory". StoppedRun is "untraced", "traced" or "both". Stopped says it in words.
	Limit      string        `json:"limit,omitempty"`
	Stopped    string        `json:"stopped,omitempty"`
	StoppedRun string        `json:"stoppedRun,omitempty"`
	StoppedIn  Place         `json:"stoppedIn,omitzero"` // the loop that was running, if one was
	Timeout    time.Duration `json:"timeout"`
	// Gaps are why steps are missing: "stack" and "unreadable" end them, "goroutines", "depth",
	// "rounds" and "steps" are limits, and "unreached" is a From that the program never got to.
	Gaps  []string `json:"gaps,omitempty"`
	Moves []Move   `json:"moves,omitempty"`
	// Affected is the lines on which tracing changed how the compiler uses the stack.
	Affected []int `json:"affected,omitempty"`
	// Notices say in words how it was built, and what the steps leave out, model, or may have changed.
	Notices []string `json:"notices,omitempty"`
}

// Concurrent reports whether the user's code ran on several goroutines.
// A test has one of its own, which is not counted.
func (r Result) Concurrent() bool { return len(r.Goroutines) > 1 || len(r.Goroutines) == 1 && !r.Test }

// Output is what a run printed, as Stdout and Stderr, and how it ended: with an Exit
// status, and perhaps a Panic on PanicLine of PanicFile. Stderr is without the panic's report.
type Output = program.Output

// Expected is the Text that a program should print, perhaps in any order of lines.
type Expected = expected.Output

// Difference is the first Line that is not as expected, with what was wanted and what the program printed.
type Difference = expected.Difference

// Place is a Line of a File, which is named only if the trace follows a folder or several files.
type Place = program.Place

// File is the source of a file, by its path from the module's root.
type File struct {
	Name string `json:"name"`
	Code string `json:"code"`
}

// Goroutine is one that was followed, by the function with which it began.
type Goroutine struct {
	Func string `json:"func"`
	Place
}

// Move is a variable, by Name, that starts in a stack buffer and is copied to the heap on a Line if it is
// still there. It is Modelled if any look would change its capacity, so that the model supplies that.
type Move = hooks.Move

// Step is the state of the program after one line has run.
type Step struct {
	Line      int    `json:"line"`
	File      string `json:"file,omitempty"`
	Goroutine int    `json:"goroutine,omitempty"` // 0 for the main one
	// Kind is "statement", "call" (on entry), "branch" (on entering a loop round
	// or an arm), "append" (in the middle of a statement, for a finding),
	// "paused" (between reading a header and appending, for a race),
	// "return" (just before it), "end", "panic" or "stopped".
	Kind string `json:"kind"`
	Func string `json:"func"`
	inspect.Contents
	Appends []Append `json:"appends,omitempty"` // reallocations since the step before
	// Folded counts the steps left out since then. If Uncounted is set, there were more.
	Folded    int64  `json:"folded,omitempty"`
	Uncounted bool   `json:"uncounted,omitempty"`
	Stale     bool   `json:"stale,omitempty"`   // the headers are as they were last seen
	Message   string `json:"message,omitempty"` // of a panic or a stop
	// The bytes that the traced run had printed by now.
	Stdout int64 `json:"stdoutBytes"`
	Stderr int64 `json:"stderrBytes,omitempty"`
}

// Place returns the step's line and file.
func (s Step) Place() Place { return Place{File: s.File, Line: s.Line} }

// Append is an append that took a new array.
type Append struct {
	Line   int    `json:"line"`
	File   string `json:"file,omitempty"`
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
	// Kind is one of [Result.Checked]. Form tells apart the ways in which a kind comes about.
	Kind string `json:"kind"`
	Line int    `json:"line"`
	File string `json:"file,omitempty"`
	Form string `json:"form,omitempty"`
	// Step is the index of the step that shows it. If no step does,
	// that is the last one, and AfterSteps is set.
	Step       int  `json:"step"`
	AfterSteps bool `json:"afterSteps,omitempty"`
	// OtherLine is the second place concerned, such as the make behind leading zeros.
	OtherLine int    `json:"otherLine,omitempty"`
	OtherFile string `json:"otherFile,omitempty"`
	// Name is the slice or element concerned, and Func the function.
	Name string `json:"name,omitempty"`
	Func string `json:"func,omitempty"`
	// Len is the zeros, the length copied into or reached, or the bytes held. Count
	// is the elements to copy or left behind, the copies made, or the bytes kept alive.
	Len   int `json:"len,omitempty"`
	Count int `json:"count,omitempty"`
	// Message and Cure say it in words.
	Message string `json:"message"`
	Cure    string `json:"cure"`
	// Proven is set if its cure gives the expected output, or makes a failing test pass.
	Proven bool `json:"proven,omitempty"`
	// Trials are the cures that were run. All have the same effect.
	Trials []Trial `json:"trials,omitempty"`
}

// Trial is a cure that was run.
type Trial struct {
	Line    int    `json:"line"`
	File    string `json:"file,omitempty"`
	Written string `json:"written"`
	Cured   string `json:"cured"`
	// Outcome is "changed", "same", or "broke" if the program failed only when cured.
	Outcome string `json:"outcome"`
	Output  Output `json:"output"`
	// OnOneProcessor is set for a program with goroutines, whose cures are compared on one
	// processor. It is what the program as written printed there.
	OnOneProcessor *Output `json:"onOneProcessor,omitempty"`
	// Heap is set for a cure that is judged by the live heap.
	Heap *Heap `json:"heap,omitempty"`
}

// Heap is the whole mebibytes that were live after one collection, in two runs: as Written and as Cured.
type Heap = trial.Heap
