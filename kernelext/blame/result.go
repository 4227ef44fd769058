package blame

import "github.com/slicelab/slicelab/sim"

// Result is what trying the cures in a module showed.
type Result struct {
	Source   sim.Source `json:"source"`
	Target   sim.Target `json:"target"`
	Module   string     `json:"module"`
	Findings []Finding  `json:"findings"`
	// Unexplained are the tests that failed at some point and led to no finding.
	Unexplained []Unexplained `json:"unexplained"`

	Packages int `json:"packages"` // that the patterns match
	Tested   int `json:"tested"`   // of those, the ones with test files
	Passed   int `json:"passed"`   // tests and examples, as written; subtests do not count
	Failed   int `json:"failed"`
	Sites    int `json:"sites"` // where a cure or spare capacity can be tried
	Grown    int `json:"grown"` // appends that passing tests made grow, and that got spare capacity
	Runs     int `json:"runs"`  // of a test binary
	// LeftAlone are the files whose sites could not be tried, such as those that use cgo.
	LeftAlone []string `json:"leftAlone,omitempty"`
	// Reached are the user's files that changed while altered code ran in a copy of
	// the tree. It can still write them through an absolute path or a link.
	Reached []string `json:"reached,omitempty"`
	// StoppedAfter is the time limit in seconds, if it ended the search early.
	StoppedAfter float64 `json:"stoppedAfter,omitempty"`
}

// Place is a line of source.
type Place struct {
	File string `json:"file"` // relative to the module's root
	Line int    `json:"line"`
	Func string `json:"func,omitempty"`
	Code string `json:"code"` // the line as written
}

// Site is a place with its cure.
type Site struct {
	Place
	// Kind is "shared-append", "reused-buffer", "in-place", "written-through",
	// "stored-slice", "returned-slice", "changed-in-loop", "shallow-copy",
	// "unclipped-piece" or "passed-slice".
	Kind  string `json:"kind"`
	Slice string `json:"slice"` // the expression that the cure clips or clones
	Cured string `json:"cured"` // the line as cured; two lines, if the cure is a statement
}

// Finding is a site whose cure makes tests pass.
type Finding struct {
	Site
	Diff string `json:"diff"` // the cure as a patch, with any import that it needs
	// Latent is set if the tests pass as written, and fail once the appends in
	// Spare leave more capacity, as the language allows them to.
	Latent bool    `json:"latent"`
	Spare  []Place `json:"spare,omitempty"`
	Tests  []Test  `json:"tests"`
	// Rounds is how often each test failed without the diff, and passed with it.
	Rounds int     `json:"rounds"`
	With   []Place `json:"with,omitempty"` // findings that must be cured too, for a test to pass
	Also   []Site  `json:"also,omitempty"` // other sites whose cure would do instead
}

// Test is a test, a subtest or an example that failed.
type Test struct {
	Package string `json:"package"`
	Name    string `json:"name"` // "TestMain" if the binary failed outside any test
	// Ended is "failed", "crashed" (by a panic or os.Exit) or "hung".
	Ended  string `json:"ended"`
	Output string `json:"output"` // its first lines
}

// Unexplained is a test that no site is blamed for.
type Unexplained struct {
	Test
	Verdict Verdict `json:"verdict"`
	Tried   int     `json:"tried,omitempty"` // the sites whose cures were tried
}

// Verdict is why a test led to no finding.
type Verdict string

// The verdicts.
const (
	NoCure     Verdict = "no-cure"    // it fails, and no cure makes it pass without breaking another test
	Flaky      Verdict = "flaky"      // the same code both passed and failed
	Capacity   Verdict = "capacity"   // it fails with spare capacity, but not through sharing in the code that it tests
	Disturbed  Verdict = "disturbed"  // the switches alone change its result, as they can a count of allocations
	Unfinished Verdict = "unfinished" // the search met a limit
)
