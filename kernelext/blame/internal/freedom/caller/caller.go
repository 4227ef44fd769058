//go:build go1.21

// Package caller is compiled into the user's tests, where it plays a caller who uses
// all the freedom that the language and the library's documents give.
//
// It gets in at doors: the start of each exported function, and the few calls that
// give a buffer back. What it sees there goes to a log, one line of JSON each.
package caller

import (
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
)

// Freedom is one thing that a caller may do.
type Freedom struct {
	Name string
	// Spoils is set if it changes data, so that its harm shows as a test that fails.
	// The others only watch.
	Spoils bool
	// NeedsRoom is set if it shows most where appends have left spare capacity.
	NeedsRoom bool
	// Cures are the kinds of site that can be at fault, the likeliest first. None means any.
	Cures []string

	// after looks at a call that has returned.
	after func(f *Freedom, c *Call)
}

// All lists the freedoms. Those that watch come before the one that spoils what they watch.
var All = []*Freedom{Room, Argument, Piece, Child, Meeting, Reuse, Pool}

// The environment variables that steer a run.
const (
	DoorsVariable    = "SLICELAB_DOORS"    // a character for each door: 1 if it is open, ? if it only looks at what others lent, or 0
	FreedomsVariable = "SLICELAB_FREEDOMS" // names, each followed by a space
	LogVariable      = "SLICELAB_SEEN"     // the file for what is seen
	ApartVariable    = "SLICELAB_APART"    // if set, what is written to a lent slice does not reach the test's own
	TrackVariable    = "SLICELAB_TRACK"    // the site that [Track] follows
)

// What one door may cost in one test: calls that are watched, and calls from
// within the module, which are only told from those.
const (
	maxWatched = 300
	maxPassed  = 2000
)

var (
	doors, freedoms = getenv(DoorsVariable), getenv(FreedomsVariable)
	watched, passed = make([]atomic.Int32, len(doors)), make([]atomic.Int32, len(doors))

	mu sync.Mutex // guards all else, and is never held while the user's code runs
)

func getenv(name string) string {
	value, _ := syscall.Getenv(name)
	return value
}

func (f *Freedom) isOn(door int) bool {
	return door < len(doors) && doors[door] == '1' && f.isUsed()
}

func (f *Freedom) isUsed() bool { return contains(freedoms, f.Name+" ") }

// Call is one call through a door.
type Call struct {
	door     int
	contract bool // see [Contracts]
	loans    []*loan
	roots    []root
	held     []held
	results  []root
	derives  bool // see [Roomy]
}

// Enter starts a call, or returns nil if it is not to be watched. A function that
// a library calls for the test, as fmt does Write, is watched whoever calls it.
func Enter(door int, contract, whoever bool) *Call {
	if door >= len(doors) || doors[door] == '0' || watched[door].Load() >= maxWatched || passed[door].Load() >= maxPassed {
		return nil
	}
	if !whoever && !isCalledByTest() {
		passed[door].Add(1)
		return nil
	}
	watched[door].Add(1)
	safely(func() {
		for _, l := range kept {
			l.settle() // what has changed since the last call is the test's doing
		}
	})
	return &Call{door: door, contract: contract}
}

// Leave ends a call, with its results.
func (c *Call) Leave(results ...any) {
	for i, result := range results {
		name := "result"
		if len(results) > 1 {
			name += " " + strconv.Itoa(i+1)
		}
		c.results = append(c.results, rootOf(name, result))
	}
	safely(func() {
		c.noteReturned()
		for _, f := range All {
			if f.after != nil && f.isUsed() {
				f.after(f, c)
			}
		}
		c.endLoans()
	})
}

// Test starts a test, and returns what ends it.
func Test(name string) func() {
	safely(func() { current, tests[name], kept, given = name, true, nil, nil })
	for door := range watched {
		watched[door].Store(0)
		passed[door].Store(0)
	}
	return func() {
		safely(func() {
			checkRoom(Room, &Call{})
			checkTracks(nil)
		})
	}
}

// safely does some of this package's work. The user's other goroutines may change
// what it reads, and that must not end the test.
func safely(work func()) {
	mu.Lock()
	defer mu.Unlock()
	defer func() { _ = recover() }()
	work()
}

var testCode sync.Map // whether a return address is in a test file

func isCalledByTest() bool {
	var pc [1]uintptr
	runtime.Callers(4, pc[:]) // above Callers, this function, Enter and the door
	known, ok := testCode.Load(pc[0])
	if !ok {
		frame, _ := runtime.CallersFrames([]uintptr{pc[0]}).Next()
		known = isTestFile(frame.File)
		testCode.Store(pc[0], known)
	}
	return known.(bool)
}
