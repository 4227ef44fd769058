package probe

import (
	"encoding/json"
	"os"
	"slices"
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
	noticed  = map[Gap]bool{}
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

func here() uintptr {
	var local byte
	return live.AddressOf(&local)
}

func onStack(addr uintptr) bool { return addr < stackTop && stackTop-addr <= stackPad*stackPads }

// The hooks of a spent site do nothing, so a long run goes at its own speed.
// It is read without the lock: a late answer costs one idle call.
var spent [MaxSites]bool

// Spent reports whether a site has been watched for long enough.
//
//go:norace
func Spent(site int) bool { return spent[site] }

func spend(site int) { spent[site] = true }

// round counts one more use of a sensor.
func round(site int) {
	if hits[site]++; hits[site] >= RoundsWatched {
		spend(site)
		notice(ManyRounds)
	}
}

// spendSteps switches the hooks of all statements off or on.
func spendSteps(off bool) {
	for i, site := range plan.Sites {
		if site.Steps {
			spent[i] = off
		}
	}
}

// following reports whether this call may look at the program's variables.
func following() bool {
	switch at := here(); {
	case stopped:
	case !onStack(at):
		stop(Goroutines)
	case stackTop-at > stackInUse:
		stop(DeepStack)
	}
	return !stopped
}

// Go is called before a go statement.
func Go() {
	mu.Lock()
	defer mu.Unlock()
	if !stopped {
		stop(Goroutines)
	}
}

// stop ends the steps, and lets go of every pointer into the stack.
func stop(why Gap) {
	notice(why)
	spendSteps(true)
	for f := current; f != nil; f = f.parent {
		f.vars = nil
	}
	for i := range operands {
		operands[i].pin = nil
	}
	for _, w := range watches {
		if onStack(w.Addr) {
			w.unpin()
		}
	}
	stopped, current, globals, arrays, grown, suspicions, splits = true, nil, nil, nil, nil, nil, nil
}

// Settle is called before the program exits.
func Settle() {
	mu.Lock()
	defer mu.Unlock()
	checkWatches()
}

// release lets go of all that the program is done with, before it collects garbage.
func release() {
	checkWatches()
	watches, grown, suspicions, splits, lastHeaders = nil, nil, nil, nil, nil
	for f := current; f != nil; f = f.parent {
		f.vars = slices.DeleteFunc(f.vars, func(v *variable) bool { return !f.fresh || plan.Vars[v.id].LastUse < plan.Sites[f.site].End })
	}
	observe(inScope())
	arrays = slices.DeleteFunc(arrays, func(a *array) bool { return len(a.holders) == 0 })
}

func notice(gap Gap) {
	if !noticed[gap] {
		noticed[gap] = true
		send(Event{Gap: gap})
	}
}

func send(e Event) {
	if events.Encode(e) != nil {
		os.Exit(1) // the tracer is gone
	}
}
