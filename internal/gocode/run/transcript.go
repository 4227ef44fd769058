package run

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Ending is how a test ended.
type Ending string

// The endings.
const (
	Running Ending = "" // or never started
	Passed  Ending = "passed"
	Skipped Ending = "skipped"
	Failed  Ending = "failed"
	Crashed Ending = "crashed" // by a panic or os.Exit
	Hung    Ending = "hung"    // it met a limit
)

// Bad reports whether the test failed in any way.
func (e Ending) Bad() bool { return e == Failed || e == Crashed || e == Hung }

// OutsideTests names what a binary does before, between and after its tests.
const OutsideTests = "TestMain"

const maxOutput = 64 << 10 // bytes that are kept for each test

// Transcript reads what a test binary prints under -test.v=test2json, where a
// control character starts each of the testing package's own lines.
type Transcript struct {
	Result           // with no output
	Names   []string // of tests and subtests, in the order of their start
	Endings map[string]Ending
	Outputs map[string][]byte
	paused  map[string]bool
	// Complete is set if the binary came to the end of its tests.
	Complete bool
	// LongestWait is that between two of the testing package's lines.
	LongestWait time.Duration

	current, lastEnded string
	partial            []byte
	lastSign           atomic.Int64 // when a test last started or ended, in Unix nanoseconds
}

func newTranscript() *Transcript {
	t := &Transcript{Endings: map[string]Ending{}, Outputs: map[string][]byte{}, paused: map[string]bool{},
		current: OutsideTests}
	t.lastSign.Store(time.Now().UnixNano())
	return t
}

// Write takes more of what the binary prints.
func (t *Transcript) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if t.partial = append(t.partial, piece...); bytes.HasSuffix(piece, []byte("\n")) || len(t.partial) > maxOutput {
			t.flush()
		}
	}
	return len(p), nil
}

var frame = regexp.MustCompile(
	`\x16 *(?:=== (RUN|PAUSE|CONT|NAME) *(\S*)|--- (PASS|FAIL|SKIP): (\S+) .*|(PASS|FAIL))\r?\n$`,
)

func (t *Transcript) flush() {
	line := t.partial
	t.partial = t.partial[:0]
	match := frame.FindSubmatch(line)
	if match == nil {
		t.print(line)
		return
	}
	t.print(line[:len(line)-len(match[0])])
	now := time.Now().UnixNano()
	t.LongestWait = max(t.LongestWait, time.Duration(now-t.lastSign.Swap(now)))
	t.event(string(match[1])+string(match[3]), string(match[2])+string(match[4]))
}

func (t *Transcript) print(text []byte) {
	if len(text) > 0 && len(t.Outputs[t.current]) < maxOutput {
		t.Outputs[t.current] = append(t.Outputs[t.current], text...)
	}
}

func (t *Transcript) event(what, name string) {
	if name == "" {
		t.current, t.Complete = OutsideTests, t.Complete || what == ""
		return
	}
	before, known := t.Endings[name]
	if t.current = name; !known {
		t.Names = append(t.Names, name)
	}
	t.paused[name] = what == "PAUSE"
	if after, ok := map[string]Ending{"RUN": Running, "PASS": Passed, "FAIL": Failed, "SKIP": Skipped}[what]; ok &&
		!before.Bad() {
		t.lastEnded = name
		t.Endings[name] = after // under -count, one failure is enough
	}
}

// finish settles the tests that were cut short, given how the process ended.
func (t *Transcript) finish(process Ending) {
	t.flush()
	if process == Passed {
		t.Endings[OutsideTests] = Passed
		return
	}
	if process == Failed && !t.Complete {
		process = Crashed
	}
	t.cutShort(process)
	if !slices.ContainsFunc(slices.Collect(maps.Values(t.Endings)), Ending.Bad) {
		t.Names, t.Endings[OutsideTests] = append(t.Names, OutsideTests), process
	}
}

func (t *Transcript) cutShort(process Ending) {
	// After a panic in a test's own goroutine, the testing package names that test.
	if printed := t.Outputs[t.current]; process == Crashed && t.Endings[t.lastEnded] == Failed &&
		bytes.Contains(printed, []byte(" [recovered")) {
		t.Endings[t.lastEnded] = Crashed
		if t.current != t.lastEnded {
			t.Outputs[t.lastEnded] = append(t.Outputs[t.lastEnded], printed...)
		}
		return
	}
	for _, name := range t.Names {
		if t.Endings[name] == Running && !t.paused[name] {
			t.Endings[name] = process
		}
	}
}

// Tests returns the tests, without subtests, whose ending is wanted.
func (t *Transcript) Tests(wanted func(Ending) bool) []string {
	return xslices.Filter(t.Names, func(name string) bool { return TopLevel(name) == name && wanted(t.Endings[name]) })
}

// Family returns a test and its subtests.
func (t *Transcript) Family(test string) []string {
	return xslices.Filter(t.Names, func(name string) bool { return strings.HasPrefix(name+"/", test+"/") })
}

// TopLevel returns the test that a subtest is in.
func TopLevel(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}
