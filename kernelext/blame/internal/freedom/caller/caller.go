//go:build go1.21

// Package caller is compiled into the user's tests. It watches the module's slices, and plays a
// caller who uses all the freedom that the language and the library's documents give.
//
// It is called at numbered points: the start of each exported function, the calls that give a buffer back,
// and where a slice is stored, resized or ranged over. What it sees goes to a log, one line of JSON each.
package caller

import (
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
)

// The freedoms: what a caller may do, or rely on.
const (
	Room     = "room"     // pass the first part of a longer slice
	Argument = "argument" // go on using a slice that it has passed
	Piece    = "piece"    // append to a slice that it was given
	Child    = "child"    // derive a second child from one parent
	Meeting  = "meeting"  // call from two goroutines at once
	Result   = "result"   // keep a result while it makes more calls
	Stored   = "stored"   // read any slice that the module has stored
	Range    = "range"    // have a loop delete any element, not only the one that the test chose
	Reuse    = "reuse"    // refill a buffer once Write or the like has returned
	Pool     = "pool"     // be the next user of a buffer that was given back
)

// The words that change what a freedom does.
const (
	Apart = "apart" // what a function writes to its argument does not reach the test's own slice
	Sham  = "sham"  // the work of overwriting a buffer is done, but the buffer stays as it is
)

// The environment variables that steer a run.
const (
	PointsVariable   = "SLICELAB_POINTS"   // a character for each point: 1 if the freedoms apply there, or 0
	FreedomsVariable = "SLICELAB_FREEDOMS" // names, each followed by a space
	LogVariable      = "SLICELAB_SEEN"     // the file for what is seen
)

// What one point may cost in one test: visits that are watched, and those that only get a quick look.
const (
	maxWatched = 300
	maxLooks   = 2000
)

var (
	points, freedoms = getenv(PointsVariable), getenv(FreedomsVariable)
	watched, looks   = make([]atomic.Int32, len(points)), make([]atomic.Int32, len(points))

	mu sync.Mutex // guards all else, and is never held while the user's code runs
)

func getenv(name string) string {
	value, _ := syscall.Getenv(name)
	return value
}

func isUsed(freedom string) bool { return contains(freedoms, freedom+" ") }

func isOn(freedom string, point int) bool { return points[point] == '1' && isUsed(freedom) }

// spend counts a visit to a point, and reports whether it is within the limit.
// A test may start its own binary again without the variables, and then no visit is.
func spend(visits []atomic.Int32, point int, limit int32) bool {
	return point < len(visits) && visits[point].Load() < limit && visits[point].Add(1) > 0
}

// Call is one call of an exported function.
type Call struct {
	point   int
	passed  []span     // the slices among its arguments
	left    bool       // it has returned
	roots   []root     // see [Call.Hold]
	held    []snapshot // the slices in their fields, as the call began
	derives bool       // see [Roomy]
}

// Enter starts a call, or returns nil if it is not to be watched. Only the test's own calls are,
// unless whoever is set, for a function that a library calls for the test, as fmt does Write.
func Enter(point int, whoever bool) *Call {
	if !spend(looks, point, maxLooks) || !whoever && !isCalledByTest() || !spend(watched, point, maxWatched) {
		return nil
	}
	safely(func() { // what has changed since the last call is the test's doing
		for _, a := range kept {
			a.settle()
		}
		for _, w := range watches[Result] {
			w.renew()
		}
	})
	return &Call{point: point}
}

// Leave ends a call, with its results.
func (c *Call) Leave(values ...any) {
	var results []root
	for i, value := range values {
		name := "result"
		if len(values) > 1 {
			name += " " + strconv.Itoa(i+1)
		}
		results = append(results, rootOf(name, value))
	}
	safely(func() {
		reachable := sync.OnceValue(func() []span { return walk{}.spans(append(results, c.roots...)) })
		c.checkChildren(reachable)
		c.checkStored(reachable)
		c.checkResults(results)
		c.checkArguments(results)
	})
}

// Test starts a test, and returns what ends it.
func Test(name string) func() {
	safely(func() {
		current, tests[name], kept = name, true, nil
		watches[Result], watches[Stored] = nil, nil
		clear(logged)
	})
	for point := range watched {
		watched[point].Store(0)
		looks[point].Store(0)
	}
	if isUsed(Reuse) { // a goroutine that is sent a buffer then waits its turn, and always reads it too late
		runtime.GOMAXPROCS(1)
	}
	return func() {
		safely(func() {
			new(Call).checkArguments(nil)
			checkTracked(span{})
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
	runtime.Callers(4, pc[:]) // above Callers, this function, Enter and the exported function
	known, ok := testCode.Load(pc[0])
	if !ok {
		frame, _ := runtime.CallersFrames([]uintptr{pc[0]}).Next()
		known = isTestFile(frame.File)
		testCode.Store(pc[0], known)
	}
	return known.(bool)
}
