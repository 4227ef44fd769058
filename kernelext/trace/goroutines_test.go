package trace_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/kernelext/trace"
)

func TestStepsGoOnThroughGoroutines(t *testing.T) {
	t.Parallel()
	r := run(t, `func work(in chan []int32, caps chan int) {
	var own []int32
	own = append(own, 1)
	for job := range in {
		job[0] = 9
	}
	runtime.GC()
	caps <- cap(own)
}
in, caps, start := make(chan []int32), make(chan int), []int32{1, 2}
go work(in, caps)
in <- start
close(in)
fmt.Println(<-caps, start)
var wg sync.WaitGroup
for range 19 {
	wg.Go(func() { _ = append([]int{1}, 2) })
}
wg.Wait()
runtime.GC()`, trace.Options{NoCures: true})
	if r.Stdout != "8 [9 2]\n" || r.Other != nil || r.Affected != nil || len(r.Goroutines) != trace.MaxGoroutines ||
		r.UnfollowedGoroutines != 4 || r.Goroutines[0].Func != "work" {
		t.Errorf("printed %q, traced %+v, affected %v, goroutines %v and %d more",
			r.Stdout, r.Other, r.Affected, r.Goroutines, r.UnfollowedGoroutines)
	}
	var received []string
	for _, s := range r.Steps {
		if s.Goroutine == 1 && s.Line == 4 {
			received = append(received, sketch(s))
		}
	}
	if len(received) != 1 || !strings.Contains(received[0], "main.start=A+0/2/2 own=B+0/1/8 job=A+0/2/2") {
		t.Errorf("the slice is not seen on both sides of the channel: %q", received)
	}
	if last := r.Steps[len(r.Steps)-1]; last.Kind != "end" || last.Goroutine != 0 {
		t.Errorf("it ends with %+v", last)
	}
}

func TestARaceIsSteppedThroughUntilTheElementIsLost(t *testing.T) {
	t.Parallel()
	r := run(t, `s := make([]int32, 0, 2)
var wg sync.WaitGroup
for range 2 {
	wg.Go(func() {
		s = append(s, 7)
	})
}
wg.Wait()
fmt.Println(len(s))`, trace.Options{})
	if len(r.Findings) != 1 || !r.ForcedRace || r.Runs != 2 {
		t.Fatalf("findings %+v after %d runs", r.Findings, r.Runs)
	}
	steps := slices.DeleteFunc(slices.Clone(r.Steps[:r.Findings[0].Step+1]), func(s trace.Step) bool {
		return s.Line != 5
	})
	var got []string
	for _, s := range steps {
		got = append(got, sketch(s))
	}
	want := []string{"5 paused: s=A+0/0/2 A[0 0]", "5 paused: s=A+0/0/2 A[0 0]",
		"5 statement: s=A+0/1/2 A[7* 0]", "5 statement: s=A+0/1/2 A[7* 0]"}
	if !slices.Equal(got, want) || steps[0].Goroutine == steps[1].Goroutine ||
		steps[0].Goroutine != steps[2].Goroutine || steps[1].Goroutine != steps[3].Goroutine {
		t.Errorf("got %q in %+v", got, steps)
	}
	if last := r.Steps[len(r.Steps)-1]; sketch(last) != "9 end: s=A+0/1/2 A[7 0]" {
		t.Errorf("it ends with %s", sketch(last))
	}
}
