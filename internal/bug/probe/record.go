package probe

import (
	"bytes"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/slicelab/slicelab/internal/live"
)

var (
	recorded    int
	folded      int64
	uncounted   bool
	lastHeaders []live.View
)

// Step is called after [Value] and [Pointer] for each variable in scope.
//
//go:noinline
func (f *Frame) Step(id int) {
	mu.Lock()
	defer mu.Unlock()
	if stopped {
		return
	}
	defer giveUpOnFault(debug.SetPanicOnFault(true))
	site := plan.Sites[id]
	f.vars = slices.DeleteFunc(f.vars, func(v *variable) bool { return !slices.Contains(site.Scope, v.id) })
	variables, before := inScope(), len(suspicions)
	observe(variables)
	f.checkStep(id)
	if site.Kind == "" {
		return
	}
	var headers []live.View
	for _, v := range variables {
		headers = append(headers, v.views...)
	}
	changed := !slices.Equal(headers, lastHeaders) || len(suspicions) > before
	lastHeaders, watched = headers, watched+1+len(headers)/live.RowsShown
	wanted := hits[id] <= RoundsShown || changed && hits[id] <= RoundsOfChange || grown != nil
	if wanted && recorded >= MaxSteps {
		notice(ManySteps)
	}
	if wanted && recorded < MaxSteps || notable || site.Kind == "end" {
		record(Step{Line: site.Line, Kind: site.Kind}, variables)
	} else {
		folded, grown = folded+1, nil
	}
}

// giveUpOnFault keeps a header that points at nothing, as unsafe code can make,
// from crashing a program that would not have read it.
func giveUpOnFault(was bool) {
	debug.SetPanicOnFault(was)
	if recover() != nil {
		stop(Unreadable)
	}
}

// Exit is deferred in main, to record the state at a panic.
func Exit() {
	mu.Lock()
	defer mu.Unlock()
	defer checkWatches()
	if caller, _, _, _ := runtime.Caller(1); current == nil || !following() || runtime.FuncForPC(caller).Name() != "runtime.gopanic" {
		return
	}
	defer giveUpOnFault(debug.SetPanicOnFault(true))
	variables := variablesOf(func(*Frame) bool { return true })
	observe(variables)
	record(Step{Line: plan.Sites[current.site].Line, Kind: "panic", Stale: len(variables) > len(inScope())}, variables)
}

// stepWithin is the latest step that was made for an append.
type stepWithin struct{ step, append, made int }

const maxWithin = 8 // for each site

var stepsWithin = map[int]stepWithin{}

// stepFor returns the step that shows what a site has just done. That is the
// next one, unless the site is in the middle of a statement: then it gets its
// own, which the tracer drops if no finding needs it.
func stepFor(site int) int {
	last := stepsWithin[site]
	if last.made == 0 || last.append != appends {
		if !plan.Sites[site].Within || !current.watching() || last.made == maxWithin {
			return recorded
		}
		stepsWithin[site] = stepWithin{recorded, appends, last.made + 1}
		defer giveUpOnFault(debug.SetPanicOnFault(true))
		s := Step{Line: plan.Sites[site].Line, Kind: "append"}
		s.read(inScope())
		send(Event{Step: &s})
		recorded++
	}
	return stepsWithin[site].step
}

func record(s Step, variables []*variable) {
	for _, a := range s.read(variables) {
		a.shown, a.appendedTo, a.writtenInVain = bytes.Clone(a.start()), 0, false
	}
	for _, g := range grown {
		g.From, g.To = g.from.name(), g.to.name()
		s.Appends = append(s.Appends, g.Append)
	}
	s.Folded, s.Uncounted = folded, uncounted
	recorded, folded, uncounted, grown, notable = recorded+1, 0, false, nil, false
	send(Event{Step: &s})
}
