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
	ended       bool // main has had its last step
	lastHeaders []live.View
)

// Step is called after [Value] and [Pointer] for each variable in scope.
//
//go:noinline
func (f *Frame) Step(id int) {
	lock()
	defer mu.Unlock()
	if !f.isFollowed() {
		return
	}
	defer endTurn()
	defer giveUpOnFault(debug.SetPanicOnFault(true))
	site := plan.Sites[id]
	f.vars = slices.DeleteFunc(f.vars, func(v *variable) bool { return !slices.Contains(site.Scope, v.id) })
	variables, before := inScope(), len(suspicions)
	observe(variables)
	f.checkStep(id)
	if site.Kind == "" || ended {
		return
	}
	var headers []live.View
	for _, v := range variables {
		if v.isOwn() {
			headers = append(headers, v.views...)
		}
	}
	changed := !slices.Equal(headers, lastHeaders) || len(suspicions) > before
	lastHeaders, watched = headers, watched+1+len(headers)/live.RowsShown
	running.shown[id]++
	wanted := running.shown[id] <= RoundsShown || changed && running.shown[id] <= RoundsOfChange || running.grown != nil
	if wanted && recorded >= MaxSteps {
		notice(ManySteps)
	}
	if wanted && recorded < MaxSteps || running.notable || site.Kind == "end" {
		record(Step{Site: id, Kind: site.Kind}, variables)
		ended = site.Kind == "end" && len(lanes) > 1
		if sent := recorded; site.Sends && len(lanes) > 1 &&
			running.shown[id] <= RoundsShown { // the receiver's step is to show both sides
			endTurn()
			await(50*pollEvery, func() bool { return recorded > sent })
		}
	} else {
		folded, running.grown = folded+1, nil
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
	lock()
	defer mu.Unlock()
	recordPanic()
	checkWatches()
}

// recordPanic is called by a deferred hook, and does nothing unless a panic runs that.
func recordPanic() {
	if caller, _, _, _ := runtime.Caller(2); running.top == nil || !following() || !begun ||
		runtime.FuncForPC(caller).Name() != "runtime.gopanic" {
		return
	}
	variables := variablesOf(func(*Frame) bool { return true })
	recordAsIs(Step{Site: running.top.site, Kind: "panic", Stale: len(variables) > len(inScope())}, variables)
}

// recordAsIs records a step for which no variable has been passed anew.
func recordAsIs(s Step, variables []*variable) {
	defer giveUpOnFault(debug.SetPanicOnFault(true))
	observe(variables)
	record(s, variables)
}

// stepWithin is the latest step that was made for an append.
type stepWithin struct{ step, append, made int }

const maxWithin = 8 // for each site

var stepsWithin = map[int]stepWithin{}

// stepFor returns the step that shows what a site has just done. That is the
// next one, unless the site is in the middle of a statement: then it gets its
// own, which the tracer drops if no finding needs it.
func stepFor(site int) int {
	if !begun || !following() {
		return -1
	}
	last := stepsWithin[site]
	if last.made == 0 || last.append != appends {
		if !plan.Sites[site].Within || !running.top.watching() || last.made == maxWithin {
			return recorded
		}
		stepsWithin[site] = stepWithin{recorded, appends, last.made + 1}
		defer giveUpOnFault(debug.SetPanicOnFault(true))
		s := Step{Site: site, Kind: "append"}
		s.read(inScope())
		send(Event{Step: &s})
		recorded++
	}
	return stepsWithin[site].step
}

func record(s Step, variables []*variable) {
	for _, a := range s.read(variables) {
		a.shown, a.appendedTo, a.writtenInVain, a.kept = bytes.Clone(a.start()), 0, false, nil
	}
	for _, g := range running.grown {
		g.From, g.To = g.from.name(), g.to.name()
		s.Appends = append(s.Appends, g.Append)
	}
	s.Folded, s.Uncounted = folded, uncounted
	recorded, folded, uncounted, running.grown, running.notable = recorded+1, 0, false, nil, false
	send(Event{Step: &s})
}
