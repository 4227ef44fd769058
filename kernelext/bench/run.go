package bench

import (
	"cmp"
	"context"
	"fmt"
	"math/rand"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"time"
)

const (
	sampleTime               = 8 * time.Millisecond // long enough to include its share of garbage collections
	fewestRounds, mostRounds = 10, 120
	// While some case's interval is wider than wideInterval, a size may take noisyTimes its usual time.
	wideInterval, noisyTimes = 1.42, 4
	// fewestCalls adds the first call, a warm-up and one to spare.
	fewestCalls = fewestRounds + 3
)

// abandoned counts the calls that overran their time and are still running.
var abandoned atomic.Int32

// run is a [Run] under way.
type run struct {
	Result
	Options
	ctx   context.Context
	cases []*timer // those that have not been stopped by a problem
	n     int
	share time.Duration // of the time limit, for each case at this size
}

// timer is a case, and what is known of it at the current size.
type timer struct {
	Case
	run     func(calls int) cost
	left    time.Duration // of its share
	calls   int
	spent   time.Duration // on those calls, with their set-up
	samples []Sample
	earlier float64 // the nanoseconds of a call at the size before
	differs bool    // at this size or an earlier one
	stopped bool
}

func (t *timer) perCall() time.Duration { return t.spent / time.Duration(max(t.calls, 1)) }

// timeSize takes the samples of one size. They take the usual time, or up to the allowed one if calls are slow.
func (r *run) timeSize(n int, usual, allowed time.Duration) {
	r.cases = slices.DeleteFunc(r.cases, func(t *timer) bool { return t.stopped })
	step := float64(n) / float64(r.n)
	r.n, r.share = n, allowed/time.Duration(max(len(r.cases), 1))
	start := time.Now()
	r.prepare(step)
	runtime.GC()
	for _, t := range r.cases {
		for !t.stopped && t.spent < r.sampleTime()/2 {
			r.sample(t) // a warm-up, which also finds how many calls fill a sample
		}
	}
	for round := 0; round < fewestRounds || round < mostRounds && r.hasTime(time.Since(start), usual); round++ {
		for _, i := range rand.Perm(len(r.cases)) {
			r.cases[i].samples = append(r.cases[i].samples, r.sample(r.cases[i]))
		}
	}
	for _, t := range r.cases {
		if !t.stopped {
			r.Samples = append(r.Samples, t.samples...)
		}
	}
}

// hasTime decides on another round. It looks at the noise alone: to go on until
// two cases differ would find differences that are not there.
func (r *run) hasTime(spent, usual time.Duration) bool {
	isNoisy := false
	for _, t := range r.cases {
		if t.stopped {
			continue
		}
		if t.left < r.share/2 {
			return false
		}
		row := rowOf(t.samples)
		isNoisy = isNoisy || row.High > wideInterval*row.Low
	}
	return spent < usual || isNoisy && spent < noisyTimes*usual
}

func (r *run) sampleTime() time.Duration { return min(sampleTime, r.share/(4*fewestCalls)) }

// prepare calls each case once, and compares its result with the first. n has grown by the factor step.
func (r *run) prepare(step float64) {
	var first *timer
	var want any
	for _, t := range r.cases {
		// A call cannot be stopped, so it is better not to start one that may overrun.
		// Its time may grow as much as it did at the last step, up to the square of n.
		last := float64(t.perCall())
		if t.earlier > 0 && last*min(last/t.earlier, step*step) > float64(r.share/4) {
			r.stop(t, TooSlow, "going by the smaller sizes, it was not tried")
		}
		t.earlier, t.left, t.calls, t.spent, t.samples = last, r.share, 0, 0, nil
		var got any
		if n := r.n; !r.attempt(t, func() { got, t.run = t.at(n) }) {
			continue
		}
		if t.left < r.share/2 { // a second call might overrun
			r.stop(t, TooSlow, fmt.Sprint("its first call took ", (r.share-t.left).Round(time.Millisecond)))
		}
		if first == nil {
			first, want = t, got
		} else if !t.differs && !sameResult(got, want) {
			t.differs = true
			r.Problems = append(r.Problems, Problem{t.name, r.n, Differs, first.name})
		}
	}
}

// sameResult also accepts what prints alike, as a nil and an empty slice do, or two NaNs.
func sameResult(a, b any) bool { return reflect.DeepEqual(a, b) || fmt.Sprint(a) == fmt.Sprint(b) }

// sample times some calls. Their number varies: with a fixed one, every sample
// would meet the same number of collections, and all would share one error.
func (r *run) sample(t *timer) Sample {
	fill := float64(r.sampleTime()) / float64(t.perCall()+1)
	calls := max(1, int(min(fill*(0.5+rand.Float64()), 10*float64(t.calls))))
	disturbed := abandoned.Load() > 0
	var c cost
	if !r.attempt(t, func() { c = t.run(calls) }) {
		return Sample{}
	}
	t.calls, t.spent = t.calls+calls, t.spent+c.spent
	if t.perCall()*fewestCalls > r.share {
		r.stop(t, TooSlow, fmt.Sprint("a call takes ", t.perCall().Round(time.Microsecond)))
	}
	ns := max(float64(c.took)/float64(calls), 0.1) // less the clock's cost, it may be negative
	s := Sample{t.name, r.n, calls, ns, c.bytes / int64(calls), c.allocs / int64(calls)}
	if disturbed {
		s.Bytes, s.Allocs = -1, -1
		r.Warnings = append(r.Warnings, "A call that overran its time could not be stopped. "+
			"It may have slowed the other cases, and their allocations could not be counted while it ran.")
	}
	return s
}

// attempt runs a user's code, and reports whether it returned in time. If not, it stops the case.
func (r *run) attempt(t *timer, work func()) bool {
	if t.stopped = t.stopped || r.ctx.Err() != nil; t.stopped {
		return false
	}
	if r.Progress != nil {
		r.Progress(fmt.Sprintf("%s at n = %d, sample %d", t.name, r.n, len(t.samples)+1))
	}
	start, late, ended := time.Now(), time.After(t.left), make(chan any, 1)
	go func() {
		var failure any = "runtime.Goexit"
		defer func() { ended <- cmp.Or(recover(), failure) }()
		work()
		failure = nil
	}()
	select {
	case failure := <-ended:
		if t.left -= time.Since(start); failure != nil {
			r.stop(t, Failed, fmt.Sprint(failure))
		}
		return !t.stopped
	case <-late:
	case <-r.ctx.Done():
	}
	r.stop(t, TooSlow, fmt.Sprint("it was still running after ", r.share.Round(time.Millisecond)))
	abandoned.Add(1)
	go func() {
		<-ended
		abandoned.Add(-1)
	}()
	return false
}

func (r *run) stop(t *timer, kind, detail string) {
	t.stopped = true
	r.Problems = append(r.Problems, Problem{t.name, r.n, kind, detail})
}
