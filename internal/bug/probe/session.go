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
	stackPads   = 40        // which makes the runtime give the stack 4 MiB
	stackInUse  = 2 << 20   // past this, following stops
	stackReach  = 7 << 19   // this far below a lane's base is surely in its stack
	firstFrames = 256 << 10 // the most that is expected above it
	pageAligned = 4 << 10
)

// The state of the one trace in this process. Hooks hold mu.
var (
	mu      sync.Mutex
	plan    Plan
	hits    []int // by site
	events  *json.Encoder
	answers *json.Decoder
	stopped bool
	noticed = map[Gap]bool{}
	memory  *live.Reader // nil: the stack does not move
)

// Start reads the plan from the tracer. It runs on the main goroutine, before
// any of the traced program.
func Start() {
	events, answers = json.NewEncoder(os.NewFile(3, "events")), json.NewDecoder(os.NewFile(4, "answers"))
	if err := answers.Decode(&plan); err != nil {
		panic(err)
	}
	hits = make([]int, len(plan.Sites))
	if begun = !slices.ContainsFunc(plan.Sites, func(s Site) bool { return s.Begins }); !begun {
		holdBack()
	}
	var anchor byte
	follow(0, live.Hide(&anchor))
}

//go:noinline
func growStack(pads int) byte {
	var pad [stackPad]byte
	if pads > 0 {
		pad[pads] = growStack(pads - 1)
	}
	return pad[pads/2]
}

// here returns an address in the stack, below the anchor of any [Root] that its caller's caller has called.
//
//go:noinline
func here() uintptr {
	var local [256]byte
	return live.AddressOf(live.Hide(&local))
}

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
	if !stopped && running != unfollowed && running.base-here() > stackInUse {
		stop(DeepStack)
	}
	return !stopped && running != unfollowed
}

// stop ends the steps, and lets go of every pointer into a stack.
func stop(why Gap) {
	stopped = true
	notice(why)
	spendSteps(true)
	for _, l := range lanes {
		l.forget()
	}
	for i := range operands {
		operands[i].pin = nil
	}
	for _, w := range watches {
		if w.pin != nil && (why == DeepStack || onStack(w.Addr)) {
			w.unpin()
		}
	}
	turn.lane, globals, arrays, suspicions, splits = nil, nil, nil, nil, nil
}

// Settle is called before the program exits.
func Settle() {
	lock()
	defer mu.Unlock()
	checkWatches()
}

// release lets go of all that the program is done with, before it collects garbage.
func release() {
	checkWatches()
	if !following() {
		watches = nil
		return
	}
	watches, running.grown, suspicions, splits, lastHeaders = nil, nil, nil, nil, nil
	for f := running.top; f != nil; f = f.parent {
		f.vars = slices.DeleteFunc(f.vars, func(v *variable) bool {
			return !f.fresh || plan.Vars[v.id].LastUse < plan.Sites[f.site].End
		})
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
