package blame

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// ending is how a test ended.
type ending string

const (
	running ending = ""
	passed  ending = "passed"
	skipped ending = "skipped"
	failed  ending = "failed"
	crashed ending = "crashed"
	hung    ending = "hung"
)

func (e ending) bad() bool { return e == failed || e == crashed || e == hung }

// outsideTests names what a binary does before, between and after its tests.
const outsideTests = "TestMain"

const maxOutput = 64 << 10 // bytes that are kept for each test

// transcript reads what a test binary prints under -test.v=test2json, where a
// control character starts each of the testing package's own lines.
type transcript struct {
	names   []string // of tests and subtests, in the order of their start
	endings map[string]ending
	outputs map[string][]byte
	paused  map[string]bool
	// complete is set if the binary came to the end of its tests.
	complete bool
	// longestWait is that between two of the testing package's lines.
	longestWait time.Duration

	current, lastEnded string
	partial            []byte
	lastSign           atomic.Int64 // when a test last started or ended, in Unix nanoseconds
}

func newTranscript() *transcript {
	t := &transcript{endings: map[string]ending{}, outputs: map[string][]byte{}, paused: map[string]bool{}, current: outsideTests}
	t.lastSign.Store(time.Now().UnixNano())
	return t
}

func (t *transcript) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if t.partial = append(t.partial, piece...); bytes.HasSuffix(piece, []byte("\n")) || len(t.partial) > maxOutput {
			t.flush()
		}
	}
	return len(p), nil
}

var frame = regexp.MustCompile(`\x16 *(?:=== (RUN|PAUSE|CONT|NAME) *(\S*)|--- (PASS|FAIL|SKIP): (\S+) .*|(PASS|FAIL))\r?\n$`)

func (t *transcript) flush() {
	line := t.partial
	t.partial = t.partial[:0]
	match := frame.FindSubmatch(line)
	if match == nil {
		t.print(line)
		return
	}
	t.print(line[:len(line)-len(match[0])])
	now := time.Now().UnixNano()
	t.longestWait = max(t.longestWait, time.Duration(now-t.lastSign.Swap(now)))
	t.event(string(match[1])+string(match[3]), string(match[2])+string(match[4]))
}

func (t *transcript) print(text []byte) {
	if len(text) > 0 && len(t.outputs[t.current]) < maxOutput {
		t.outputs[t.current] = append(t.outputs[t.current], text...)
	}
}

func (t *transcript) event(what, name string) {
	if name == "" {
		t.current, t.complete = outsideTests, t.complete || what == ""
		return
	}
	before, known := t.endings[name]
	if t.current = name; !known {
		t.names = append(t.names, name)
	}
	t.paused[name] = what == "PAUSE"
	if after, ok := map[string]ending{"RUN": running, "PASS": passed, "FAIL": failed, "SKIP": skipped}[what]; ok && !before.bad() {
		t.lastEnded = name
		t.endings[name] = after // under -count, one failure is enough
	}
}

// finish settles the tests that were cut short, given how the process ended.
func (t *transcript) finish(process ending) {
	t.flush()
	if process == passed {
		t.endings[outsideTests] = passed
		return
	}
	if process == failed && !t.complete {
		process = crashed
	}
	t.cutShort(process)
	if !slices.ContainsFunc(t.names, func(name string) bool { return t.endings[name].bad() }) {
		t.names, t.endings[outsideTests] = append(t.names, outsideTests), process
	}
}

func (t *transcript) cutShort(process ending) {
	// After a panic in a test's own goroutine, the testing package names that test.
	if printed := t.outputs[t.current]; process == crashed && t.endings[t.lastEnded] == failed && bytes.Contains(printed, []byte(" [recovered")) {
		t.endings[t.lastEnded] = crashed
		if t.current != t.lastEnded {
			t.outputs[t.lastEnded] = append(t.outputs[t.lastEnded], printed...)
		}
		return
	}
	for _, name := range t.names {
		if t.endings[name] == running && !t.paused[name] {
			t.endings[name] = process
		}
	}
}

// tests returns the tests, without subtests, whose ending is wanted.
func (t *transcript) tests(wanted func(ending) bool) (names []string) {
	for _, name := range t.names {
		if topLevel(name) == name && wanted(t.endings[name]) {
			names = append(names, name)
		}
	}
	return names
}

// family returns a test and its subtests.
func (t *transcript) family(test string) []string {
	return slices.DeleteFunc(slices.Clone(t.names), func(name string) bool { return !strings.HasPrefix(name+"/", test+"/") })
}

func topLevel(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}
