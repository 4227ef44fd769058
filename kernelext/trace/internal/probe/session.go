package probe

import (
	"encoding/json"
	"os"
	"sync"

	"github.com/slicelab/slicelab/internal/live"
)

const (
	stackPad    = 64 << 10
	stackPads   = 40      // which makes the runtime give the stack 4 MiB
	stackInUse  = 2 << 20 // past this, following stops
	pageAligned = 4 << 10
)

// The state of the one trace in this process. Hooks hold mu.
var (
	mu       sync.Mutex
	plan     Plan
	hits     []int // by site
	events   *json.Encoder
	answers  *json.Decoder
	stackTop uintptr
	stopped  bool
	noticed  = map[string]bool{}
	memory   *live.Reader // nil: the stack does not move
)

// Start reads the plan from the tracer. It runs on the main goroutine, before
// any of the traced program.
func Start() {
	events, answers = json.NewEncoder(os.NewFile(3, "events")), json.NewDecoder(os.NewFile(4, "answers"))
	if err := answers.Decode(&plan); err != nil {
		panic(err)
	}
	hits = make([]int, len(plan.Sites))
	growStack(stackPads)
	stackTop = (here() + pageAligned - 1) &^ (pageAligned - 1)
}

//go:noinline
func growStack(pads int) byte {
	var pad [stackPad]byte
	if pads > 0 {
		pad[pads] = growStack(pads - 1)
	}
	return pad[pads/2]
}

//go:noinline
func here() uintptr {
	var local byte
	return live.AddressOf(&local)
}

func onStack(addr uintptr) bool { return addr < stackTop && stackTop-addr <= stackPad*stackPads }

// following reports whether this call may look at the program.
func following() bool {
	switch at := here(); {
	case stopped:
	case !onStack(at):
		stop(goroutineNotice)
	case stackTop-at > stackInUse:
		stop("The steps end where the stack passed 2 MiB: the trace cannot follow recursion that deep. The output is complete.")
	}
	return !stopped
}

const goroutineNotice = "The steps end where the program starts to use goroutines: the trace cannot follow them. The output is complete."

// Go is called before a go statement.
func Go() {
	mu.Lock()
	defer mu.Unlock()
	if !stopped {
		stop(goroutineNotice)
	}
}

// stop also lets go of every pointer into the stack.
func stop(why string) {
	notice(why)
	for f := current; f != nil; f = f.parent {
		f.vars = nil
	}
	stopped, current, globals, arrays, grown, suspicions, splits = true, nil, nil, nil, nil, nil, nil
}

func notice(text string) {
	if !noticed[text] {
		noticed[text] = true
		send(Event{Notice: text})
	}
}

func send(e Event) {
	if events.Encode(e) != nil {
		os.Exit(1) // the tracer is gone
	}
}
