package probe

import "github.com/slicelab/slicelab/internal/live"

// This file senses what an append writes over and what it writes after. It goes
// by addresses and keeps nothing alive, so a reused address can give a false
// observation. Trying the cure tells.

// usage is how far an array has been within some length.
type usage struct{ made, appended uintptr }

// zeroRun is the zeros that a make put within the length.
type zeroRun struct {
	site, n  int
	appended bool
}

var (
	usages = map[uintptr]usage{}   // by the end of the array
	zeros  = map[uintptr]zeroRun{} // by its start
)

// Made notes the result of a make.
//
//go:noinline
func Made[S ~[]E, E any](f *Frame, site int, s S) S {
	if Spent(site) {
		return s
	}
	lock()
	defer mu.Unlock()
	round(site)
	if v := headerOf(s).view(); v.End() > v.Addr {
		usages[v.End()], zeros[v.Addr] = usage{made: v.At(v.Len)}, zeroRun{site: site, n: v.Len}
		if f.watching() || running.top == nil && following() && begun {
			born(v)
		}
	}
	return s
}

func senseAppend(site int, old live.View, spare []byte, result header) {
	now := result.view()
	if now.Len == old.Len {
		return
	}
	senseZeros(site, old, result)
	senseFork(site, old)
	senseGrowth(site, old)
	if now.Cap != old.Cap {
		usages[now.End()] = usage{appended: now.At(now.Len)}
		return
	}
	if plan.Sites[site].Derives { // the result shares the old elements
		running.top.startWatch(site, old, result.bytes(0, old.Len), watchesPerSite)
	}
	used, start, written := usages[now.End()], now.At(old.Len), result.bytes(old.Len, now.Len)
	blank := isBlank(spare[:min(len(spare), len(written))])
	if blank && old.Len == 0 { // a scratch array is being filled from its start
		used.made = 0
	}
	inUse := !blank || start < max(used.made, used.appended)
	if inUse && (differ(spare, written) || len(written) == sampledBytes || spare == nil) && !plan.Sites[site].Shifts {
		report(Observation{What: Overwrote, Site: site})
	}
	used.appended = max(used.appended, now.At(now.Len))
	usages[now.End()] = used
}

// version is a header as an append found it.
type version struct {
	site, len int
	addr      uintptr
}

var appendedBy = map[version]*lane{}

func senseFork(site int, old live.View) {
	if len(lanes) < 2 {
		return
	}
	v := version{site, old.Len, old.Addr}
	if first := appendedBy[v]; first != nil && first != running {
		report(Observation{What: Forked, Site: site, Len: old.Len})
	}
	appendedBy[v] = running
}

func senseZeros(site int, old live.View, result header) {
	run, now := zeros[old.Addr], result.view()
	delete(zeros, now.Addr)
	followsZeros := run.n > 0 && (old.Len == run.n || run.appended && old.Len > run.n)
	if followsZeros && isBlank(result.bytes(0, run.n)) {
		run.appended = true
		zeros[now.Addr] = run
		tally(Observation{What: AfterZeros, Site: site, Other: run.site, Len: run.n, Count: now.Len - run.n})
	}
}

// Copying is given the arguments of a copy, and returns the second.
//
//go:noinline
func Copying[D, S any](site int, dst D, src S) S {
	if Spent(site) {
		return src
	}
	lock()
	defer mu.Unlock()
	round(site)
	to, from := headerOf(dst).view(), headerOf(src).view()
	if to.Len > 0 {
		report(Observation{What: CopiedSome, Site: site})
	}
	if sameArray := to.End() == from.End(); to.Len < from.Len && !sameArray {
		report(Observation{What: CopiedShort, Site: site, Len: to.Len, Cap: to.Cap, Count: from.Len})
	}
	return src
}

// Index is int under a name that no program hides.
type Index = int

// Cutting is given a slice and the end of a cut of it, and returns that end.
//
//go:noinline
func Cutting[S ~[]E, E any, I ~int | ~int8 | ~int16 | ~int32 | ~int64 |
	~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr](
	site int,
	s S,
	end I,
) I {
	if Spent(site) {
		return end
	}
	lock()
	defer mu.Unlock()
	if round(site); !isBlank(headerOf(s).bytes(len(s), min(int(end), cap(s)))) {
		tally(Observation{What: Exposed, Site: site, Count: min(hits[site], 2)})
	}
	return end
}

// Decoding is given a slice that a decoder is about to fill, and returns the decoder's argument.
//
//go:noinline
func Decoding[S ~[]E, E, A any](site int, s S, arg A) A {
	if Spent(site) {
		return arg
	}
	lock()
	defer mu.Unlock()
	old := len(s) // what is within the length at first may be defaults
	if round(site); hits[site] > 1 {
		old = 0
	}
	if !isBlank(headerOf(s).bytes(old, cap(s))) {
		report(Observation{What: DecodedOver, Site: site})
	}
	return arg
}
