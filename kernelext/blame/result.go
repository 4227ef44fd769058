package blame

import "github.com/slicelab/slicelab/sim"

// Result is what trying the fixes in a module showed.
type Result struct {
	Source   sim.Source `json:"source"`
	Target   sim.Target `json:"target"`
	Module   string     `json:"module"`
	Root     string     `json:"-"` // the module's folder
	Findings []Finding  `json:"findings"`
	// Notes would be findings, but the sharing seems to be meant. Their fixes, if they have any, are not proven.
	Notes []Finding `json:"notes,omitempty"`
	// Unexplained are the tests that failed at some point and led to no finding.
	Unexplained []Unexplained `json:"unexplained"`

	Packages int `json:"packages"` // that the patterns match
	Tested   int `json:"tested"`   // of those, the ones with test files
	Passed   int `json:"passed"`   // tests and examples, as written; subtests do not count
	Failed   int `json:"failed"`
	Sites    int `json:"sites"` // where a fix or spare capacity can be tried
	Grown    int `json:"grown"` // appends that passing tests made grow, and that got spare capacity
	Doors    int `json:"doors"` // exported functions and other places where slices were watched
	Runs     int `json:"runs"`  // of a test binary
	// Untested is the first site of each function in which no passing test reached any.
	Untested []Place `json:"untested,omitempty"`
	// LeftAlone are the files whose sites could not be tried, such as those that use cgo.
	LeftAlone []string `json:"leftAlone,omitempty"`
	// Reached are the user's files that changed while altered code ran in a copy of
	// the tree. It can still write them through an absolute path or a link.
	Reached []string `json:"reached,omitempty"`
	// StoppedAfter is the time limit in seconds, if it ended the search early.
	StoppedAfter float64 `json:"stoppedAfter,omitempty"`

	// DiffDir is the folder in which the diffs apply, from the module's root, if it is above that.
	DiffDir string `json:"diffDir,omitempty"`
	Since   *Since `json:"since,omitempty"`
	Patch   *Patch `json:"patch,omitempty"`
}

// Since is what a comparison with a commit left to try.
type Since struct {
	Ref       string `json:"ref"`
	Functions int    `json:"functions"` // that have changed
	Tests     int    `json:"tests"`     // that can reach a change
}

// Patch is the fixes of all findings, which were built and tested together.
type Patch struct {
	Diff   string `json:"diff"`
	Cures  int    `json:"cures"`
	Passed int    `json:"passed"` // tests, with it
	// LeftOut are the findings whose fixes are not in it.
	LeftOut []LeftOut `json:"leftOut,omitempty"`
	// Outdated are the examples whose expected output has a bug in it, and which fail with the patch.
	Outdated []string `json:"outdated,omitempty"`
	// File and Command are set by whoever writes the patch: its name, and how to apply it.
	File    string `json:"file,omitempty"`
	Command string `json:"command,omitempty"`
}

// LeftOut is a finding whose fix stays out of a patch.
type LeftOut struct {
	Place
	// Reason is "hides-write" if a caller that no test covers may rely on the write, "uses-index" for a loop
	// that may delete by its index, "downloaded" for a file in the module cache, or "conflict" if the fix
	// fails a test together with the others.
	Reason string `json:"reason"`
}

// Place is a line of source.
type Place struct {
	File string `json:"file"` // relative to the module's root
	Line int    `json:"line"`
	Func string `json:"func,omitempty"`
	Code string `json:"code"` // the line as written
}

// Site is a place with its fix.
type Site struct {
	Place
	// Kind is "shared-append", "reused-buffer", "in-place", "written-through",
	// "stored-slice", "returned-slice", "changed-in-loop", "shallow-copy",
	// "unclipped-piece" or "passed-slice".
	Kind  string `json:"kind"`
	Slice string `json:"slice"` // the expression that the fix clips or clones
	Cured string `json:"cured"` // the line as fixed; two lines, if the fix is a statement
}

// Finding is a site whose fix makes tests pass, or ends a harm that a run showed.
type Finding struct {
	Site
	Diff string `json:"diff"` // the fix as a patch, with any import that it needs
	// Latent is set if the tests pass as written. The bug then shows under a Freedom,
	// or once the appends in Spare leave more capacity, as the language allows them to.
	Latent bool    `json:"latent"`
	Spare  []Place `json:"spare,omitempty"`
	// Freedom is what a caller did that the tests do not: "room", "argument", "reuse",
	// "pool", "piece", "child", "meeting", "result", "stored" or "range". Entry is the function that it called.
	Freedom string `json:"freedom,omitempty"`
	Entry   string `json:"entry,omitempty"`
	Array   *Array `json:"array,omitempty"` // at the moment of harm
	Tests   []Test `json:"tests"`
	// Outdated are the examples whose expected output has the bug in it.
	Outdated []string `json:"outdated,omitempty"`
	// Excuse is why a note is no finding: "documented", "accepted", "returned", "filled",
	// "stretched", "refilled", "view", "purpose", "relied-on" or "unproven".
	Excuse string `json:"excuse,omitempty"`
	// Rounds is how often each test ran without the diff, and passed with it.
	// Without it, it failed each time, or only as often as Failures says. The chance
	// that luck alone did that is at most one in Odds.
	Rounds   int     `json:"rounds"`
	Failures int     `json:"failures,omitempty"`
	Odds     int     `json:"odds,omitempty"`
	With     []Place `json:"with,omitempty"` // findings that must be fixed too, for a test to pass
	Also     []Site  `json:"also,omitempty"` // other sites whose fix would do instead
}

// Array is some slices that share one, with the cells that matter.
type Array struct {
	Elem   string  `json:"elem"`
	Size   int64   `json:"size"` // of an element, in bytes
	Len    int64   `json:"len"`  // as far as the slices reach
	Cell   int64   `json:"cell"` // the one that was written, or that an append would write
	Slices []Slice `json:"slices"`
	Cells  []Cell  `json:"cells"`
	// Cropped is set if the capacities were cut to end with the last cell in use, since blame may have added room.
	Cropped bool `json:"cropped,omitempty"`
}

// Slice is one of those that share an [Array]. Its numbers count elements.
type Slice struct {
	Name   string `json:"name"`
	Offset int64  `json:"offset"`
	Len    int64  `json:"len"`
	Cap    int64  `json:"cap"`
}

// Cell is an element of an [Array].
type Cell struct {
	Index  int64  `json:"index"`
	Value  string `json:"value"`
	Before string `json:"before,omitempty"` // if it has changed
}

// Test is a test, a subtest or an example that failed, or in which a harm was seen.
type Test struct {
	Package string `json:"package"`
	Name    string `json:"name"` // "TestMain" if the binary failed outside any test
	// Ended is "failed", "crashed" (by a panic or os.Exit) or "hung". Where only a harm was seen, it is "passed".
	Ended  string `json:"ended"`
	Output string `json:"output"` // its first lines
}

// Unexplained is a test that no site is blamed for.
type Unexplained struct {
	Test
	Verdict Verdict `json:"verdict"`
	Tried   int     `json:"tried,omitempty"`   // the sites whose fixes were tried
	Command string  `json:"command,omitempty"` // that traces it, from the current folder
}

// Verdict is why a test led to no finding.
type Verdict string

// The verdicts.
const (
	NoCure     Verdict = "no-cure"    // it fails, and no fix makes it pass without breaking another test
	Flaky      Verdict = "flaky"      // the same code both passed and failed
	Capacity   Verdict = "capacity"   // it fails with spare capacity, but not through sharing in the code that it tests
	Reused     Verdict = "reused"     // it fails once a buffer is used again, as it may be, and no copy fixes that
	Disturbed  Verdict = "disturbed"  // the switches alone change its result, as they can a count of allocations
	Unfinished Verdict = "unfinished" // the search met a limit
)
