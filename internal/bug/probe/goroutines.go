package probe

import (
	"bytes"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/slicelab/slicelab/internal/live"
)

// lane is a goroutine that is followed. Its stack has been grown, and does not move.
type lane struct {
	number int     // 0 for the main goroutine
	base   uintptr // its hooks run below this address
	span   uintptr // the runtime's record of its stack
	top    *Frame
	shown  map[int]int // steps, by site
	grown  []growth    // since its last step
	// notable is set if its next step shows an observation.
	notable bool
}

var (
	lanes      []*lane // those that have not ended
	unfollowed = &lane{}
	running    = unfollowed // the one that holds mu

	// By the runtime's name for a goroutine: the number of its lane, or -1.
	numbers = map[string]int{"1": 0}
	// By number, for reading without the lock.
	bases            [MaxGoroutines + 1]uintptr
	joined, passedBy int
)

// lock starts a hook. It lets a statement that another lane has begun get to its
// step first, so that each step shows the work of its own line.
func lock() {
	mu.Lock()
	at, mine := here(), unfollowed
	if i := slices.IndexFunc(lanes, func(l *lane) bool { return l.base-at < stackReach }); i >= 0 {
		mine = lanes[i]
	}
	if running = mine; mine != unfollowed {
		awaitTurn()
	}
}

// turn is the lane that is between the start of a statement and its step. Nobody
// waits long for it: the statement may block, and must then be free to.
var turn struct {
	*lane
	site  int
	since time.Time
}

const (
	longestTurn = 100 * time.Millisecond
	pollEvery   = 100 * time.Microsecond
)

func takeTurn(site int) {
	if len(lanes) > 1 && running != unfollowed && !plan.Sites[site].Blocks {
		turn.lane, turn.site, turn.since = running, site, time.Now()
	}
}

func endTurn() {
	if turn.lane == running {
		turn.lane = nil
	}
}

func awaitTurn() {
	for turn.lane != nil && turn.lane != running {
		if time.Since(turn.since) > longestTurn {
			plan.Sites[turn.site].Blocks, turn.lane = true, nil
		}
		pause(pollEvery)
	}
}

// pause lets go of the lock for a while.
//
//go:noinline
func pause(d time.Duration) {
	mine := running
	mu.Unlock()
	time.Sleep(d)
	mu.Lock()
	running = mine
}

// await waits until something holds, but no longer than a limit.
func await(limit time.Duration, holds func() bool) {
	for start := time.Now(); !holds() && time.Since(start) < limit; {
		pause(pollEvery)
	}
}

// Root is [Enter] for a function with which a goroutine may start. It must defer [Leave].
//
//go:noinline
func Root(site int) *Frame {
	var anchor byte
	return enter(site, live.Hide(&anchor))
}

// admit gives a new goroutine a lane, if there is room and anchor is at the start of its stack.
func admit(site int, anchor *byte) {
	var header [64]byte // "goroutine 7 [running]:"
	id := string(bytes.Fields(header[:runtime.Stack(header[:], false)])[1])
	number, known := numbers[id]
	switch {
	case known && number >= 0 && slices.ContainsFunc(lanes, func(l *lane) bool { return l.number == number }):
		stop(DeepStack) // a library has outgrown its stack
	case anchor != nil && known && number > 0:
		follow(number, anchor)
	case known:
	case anchor != nil && joined < MaxGoroutines:
		joined++
		numbers[id] = joined
		send(Event{Goroutine: site})
		follow(joined, anchor)
	default:
		numbers[id], passedBy = -1, passedBy+1
		notice(Goroutines)
		send(Event{Unfollowed: passedBy})
	}
}

func follow(number int, anchor *byte) {
	if plan.Test && number == 1 && lanes[0].number == 0 {
		lanes[0].top = nil // the package has been initialised, and waits for its tests
	}
	growStack(stackPads)
	at := live.AddressOf(anchor)
	running = &lane{number: number, base: (at + pageAligned - 1) &^ (pageAligned - 1),
		span: memory.Ref(at).Span, shown: map[int]int{}}
	lanes, bases[number] = append(lanes, running), running.base
}

// Leave ends a lane, if f began it. The goroutine's stack is about to be freed, so
// the probe lets go of every pointer into it.
//
//go:noinline
func Leave(f *Frame) {
	if f == nil || !f.isRoot {
		return
	}
	lock()
	defer mu.Unlock()
	ending := f.lane
	defer func() {
		lanes, bases[ending.number] = slices.DeleteFunc(lanes, func(l *lane) bool { return l == ending }), 0
	}()
	if endTurn(); !f.isFollowed() {
		return
	}
	defer giveUpOnFault(debug.SetPanicOnFault(true))
	recordPanic()
	checkWatches()
	watches = slices.DeleteFunc(watches, func(w *watch) bool { return w.pin != nil && ending.holds(w.Addr) })
	operands = slices.DeleteFunc(operands, func(o openOperand) bool { return o.lane == ending })
	arrays = slices.DeleteFunc(arrays, func(a *array) bool { return ending.holds(a.whole.Addr) })
	ending.forget()
	observe(inScope())
	suspicions = slices.DeleteFunc(suspicions, func(s suspicion) bool { return !s.about.exists() })
	splits = slices.DeleteFunc(splits, func(s *split) bool { return s.lane == ending })
}

func (l *lane) forget() {
	for f := l.top; f != nil; f = f.parent {
		f.vars = nil
	}
	l.top, l.grown = nil, nil
}

// holds reports whether a live address is in the lane's stack. The frames of its first calls may lie above its base.
func (l *lane) holds(addr uintptr) bool {
	return l.base-addr-1 < stackReach || addr-l.base < firstFrames && memory.Ref(addr).Span == l.span
}

func onStack(addr uintptr) bool {
	return slices.ContainsFunc(lanes, func(l *lane) bool { return l.holds(addr) })
}

// alone reports whether no other goroutine can be changing the program's maps, which it would be fatal to read then.
func alone() bool {
	return passedBy == 0 && !slices.ContainsFunc(lanes, func(l *lane) bool { return l != running && l.top != nil }) ||
		runtime.NumGoroutine() == 1
}
