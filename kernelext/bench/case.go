package bench

import (
	"reflect"
	"runtime"
	"time"
)

// Case is a function to time, under a name. Make one with [Func], [On] or [With].
type Case struct {
	name string
	// at prepares the case for one size. It calls the function once, for its result.
	at func(n int) (result any, run func(calls int) cost)
}

// Func returns the case that times f(n).
func Func[T any](name string, f func(n int) T) Case {
	return On(name, func(n int) int { return n }, f)
}

// On returns the case that times f on an input which it only reads. setUp makes
// the input for each size, and is not timed. If f changes the input, use [With].
func On[I, T any](name string, setUp func(n int) I, f func(I) T) Case {
	return Case{name, func(n int) (any, func(int) cost) {
		input, spare := setUp(n), setUp(n)
		wasEqual, result := reflect.DeepEqual(input, spare), f(input)
		if wasEqual && !reflect.DeepEqual(input, spare) {
			panic("it changes its input, so it needs a set-up before each call: use CaseWith")
		}
		return result, func(calls int) cost {
			return measure(func() { repeat(calls, f, input) })
		}
	}}
}

// With returns the case that times f on a new input in each call. The time and
// the allocations of setUp are not counted.
func With[I, T any](name string, setUp func(n int) I, f func(I) T) Case {
	return Case{name, func(n int) (any, func(int) cost) {
		return f(setUp(n)), func(calls int) cost {
			var took time.Duration
			start := time.Now()
			for range calls {
				took += timeOne(f, setUp(n)) - clockCost()
			}
			// Reading the counters stops the world, which is too slow to do around every call.
			spent, input := time.Since(start), setUp(n)
			one := measure(func() { repeat(1, f, input) })
			return cost{took, spent, one.bytes * int64(calls), one.allocs * int64(calls)}
		}
	}}
}

// repeat is not inlined, so the compiler cannot tell that nobody uses f's results.
//
//go:noinline
func repeat[I, T any](calls int, f func(I) T, input I) {
	for range calls {
		f(input)
	}
}

// timeOne times one call, and one reading of the clock.
//
//go:noinline
func timeOne[I, T any](f func(I) T, input I) time.Duration {
	start := time.Since(epoch)
	f(input)
	return time.Since(epoch) - start
}

// cost is what some calls took together.
type cost struct {
	took, spent   time.Duration // without and with their set-up
	bytes, allocs int64
}

// measure counts allocations as go test -benchmem does.
func measure(work func()) cost {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	work()
	took := time.Since(start)
	runtime.ReadMemStats(&after)
	return cost{took, took, int64(after.TotalAlloc - before.TotalAlloc), int64(after.Mallocs - before.Mallocs)}
}
