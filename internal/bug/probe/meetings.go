package probe

import (
	"bytes"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/slicelab/slicelab/internal/live"
)

// This file makes a race happen. A goroutine that is about to append to a variable
// waits there until another comes to the same variable. Under a lock none can. If
// one does, both have read the header, and they store their results in turn.

const (
	waitsPerSite = 12
	// A goroutine that can run is waited for longer than one that sleeps, as only a busy machine holds it up.
	waitForRunners  = 2 * time.Second
	waitForSleepers = 120 * time.Millisecond
	waitsInAll      = 400 * time.Millisecond // for sleepers
)

// meeting is the goroutines that wait at one variable. The first is in charge.
type meeting struct {
	guests []*guest
	pair   []*guest
	stage  stage
}

type guest struct {
	site int
	lane *lane
}

type stage int

const (
	gathering stage = iota
	firstReads
	secondReads
	firstAppends
	secondAppends
	over
)

var (
	meetings = map[uintptr]*meeting{} // by the variable's address
	staged   = sync.NewCond(&mu)
	waits    = map[int]int{} // by site
	slept    time.Duration
)

// Meet is called just before an append to *p, and returns v.
//
//go:noinline
func Meet[S ~[]E, E, V any](f *Frame, site int, p *S, v V) V {
	if Spent(site) {
		return v
	}
	lock()
	defer mu.Unlock()
	if round(site); runtime.NumGoroutine() == 1 || p == nil {
		return v
	}
	growStack(1) // so that an address in this stack stays its own
	m, me := arrive(live.AddressOf(p), site)
	if m == nil {
		return v
	}
	read := *live.Hide(p)
	switch slices.Index(m.pair, me) {
	case 0:
		m.reach(firstReads)
		f.recordRead(site)
		m.advance(secondReads)
		m.reach(firstAppends)
		f.holdTurn(site)
		m.advance(secondAppends)
	case 1:
		m.reach(secondReads)
		f.recordRead(site)
		m.advance(firstAppends)
		m.reach(secondAppends)
		await(longestTurn, func() bool { return len(*p) != len(read) })
		awaitTurn()
		*live.Hide(p) = read // as this goroutine saw it, before the other stored its own
		f.holdTurn(site)
		report(Observation{What: Raced, Site: site, Other: m.pair[0].site, Len: len(read)})
		spend(site)
		m.advance(over)
	default:
		m.reach(over)
		awaitTurn()
	}
	return v
}

// arrive returns the meeting at an address once its pair is chosen, or nil if there is none.
func arrive(addr uintptr, site int) (*meeting, *guest) {
	m, me := meetings[addr], &guest{site, running}
	if m != nil && m.stage != over {
		endTurn()
		m.guests = append(m.guests, me)
		m.reach(firstReads)
		return m, me
	}
	if waits[site]++; waits[site] > waitsPerSite {
		return nil, nil
	}
	endTurn()
	m = &meeting{guests: []*guest{me}}
	meetings[addr] = m
	if m.gather(); len(m.guests) == 1 {
		delete(meetings, addr)
		awaitTurn()
		takeTurn(site)
		return nil, nil
	}
	m.pair = slices.Concat(m.followed(), slices.DeleteFunc(slices.Clone(m.guests), (*guest).isFollowed))[:2]
	m.advance(firstReads)
	return m, me
}

func (g *guest) isFollowed() bool { return g.lane != unfollowed }

func (m *meeting) followed() []*guest {
	return slices.DeleteFunc(slices.Clone(m.guests), func(g *guest) bool { return !g.isFollowed() })
}

// gather waits for two goroutines whose steps can be shown, for as long as one may come.
func (m *meeting) gather() {
	var sleeping time.Duration
	for start, nap := time.Now(), pollEvery; len(m.followed()) < 2 &&
		time.Since(start) < waitForRunners; nap = min(2*nap, 10*time.Millisecond) {
		before := time.Now()
		pause(nap)
		runners, sleepers := others()
		if !runners {
			sleeping, slept = sleeping+time.Since(before), slept+time.Since(before)
		}
		if !runners && (!sleepers || sleeping > waitForSleepers || slept > waitsInAll) ||
			runners && time.Since(start) > waitForSleepers && slept > waitsInAll {
			return
		}
	}
	if len(m.guests) == 1 {
		slept = waitsInAll + 1 // something runs for ever, and there is no use in waiting so long again
	}
}

// others reports whether some other goroutine can run, and whether one may wake by itself.
func others() (runners, sleepers bool) {
	mine := running
	mu.Unlock()
	dump := make([]byte, 1<<20)
	dump = dump[:runtime.Stack(dump, true)]
	mu.Lock()
	running = mine
	for _, stack := range bytes.Split(dump, []byte("\n\n"))[1:] {
		head, _, _ := bytes.Cut(stack, []byte("\n"))
		has := func(text string) bool { return bytes.Contains(head, []byte(text)) }
		switch inHook := bytes.Contains(stack, []byte("probe.lock(")) ||
			bytes.Contains(stack, []byte("probe.pause(")); {
		case bytes.Contains(stack, []byte("probe.(*meeting).")):
		case has("[runn") || has("[preempted") || has("[GC") || inHook:
			runners = true
		case !has("[sync.") && !has("[sema"):
			sleepers = true // a channel may be a timer's
		}
	}
	return runners || len(dump) == cap(dump), sleepers
}

func (m *meeting) reach(s stage) {
	for mine := running; m.stage < s; running = mine {
		staged.Wait()
	}
}

func (m *meeting) advance(s stage) {
	m.stage = s
	staged.Broadcast()
}

// holdTurn keeps the other goroutines back until the statement has had its step, which is always recorded.
func (f *Frame) holdTurn(site int) {
	if f.watching() {
		turn.lane, turn.site, turn.since, running.notable = running, site, time.Now(), true
	}
}

func (f *Frame) recordRead(site int) {
	if awaitTurn(); f.watching() {
		running.top = f
		recordAsIs(Step{Site: site, Kind: "paused"}, inScope())
	}
}
