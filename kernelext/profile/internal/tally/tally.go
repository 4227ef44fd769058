// Package tally counts numbers in a program that is being profiled.
//
// A test binary has no hook at its exit, but it does write a heap profile. So a
// number is noted by allocating under a stack that spells it: one frame for each
// hex digit, on the line of that digit. The profile then holds the histogram.
package tally

import (
	"fmt"
	"go/ast"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
)

// How many counters a program can have, and how many tags a [Crossing].
const (
	Counters = 1 << 16
	Tags     = 64
)

// Note returns a call that notes the value of an int expression, and gives 0.
func Note(counter int, n string) string { return fmt.Sprintf("slicelabNote(%d, %s)", counter, n) }

// Number returns the edit that notes an integer where it is evaluated.
func Number(f edit.File, e ast.Expr, counter int) edit.Edit {
	return f.Wrap(e, fmt.Sprintf("slicelabNumber(%d, int(", counter), "))")
}

// Text is [Number] for the length of a string.
func Text(f edit.File, e ast.Expr, counter int) edit.Edit {
	return f.Wrap(e, fmt.Sprintf("slicelabText(%d, ", counter), ")")
}

// Crossing returns a call that notes each of some rising marks that a length
// passes when elements are added, as mark*Tags + tag.
func Crossing(counter, tag int, length, added, marks string) string {
	return fmt.Sprintf("slicelabCross(%d, %d, %s, %s, %s)", counter, tag, length, added, marks)
}

const (
	lineOfZero = 3
	hook       = `
//line slicelab_tally.go:1
func slicelabDigit(n uint64) *[2]*int {
	switch n & 15 {
%s	}
	return nil
}

//go:noinline
func slicelabNext(n uint64) *[2]*int {
	if n == 0 {
		return new([2]*int)
	}
	return slicelabDigit(n)
}

func slicelabNote(counter, n int) int {
	slicelabNext(uint64(n)*%d + uint64(counter))
	return 0
}

func slicelabNumber(counter, n int) int { return n + slicelabNote(counter, n) }

func slicelabText(counter int, s string) string {
	slicelabNote(counter, len(s))
	return s
}

func slicelabCross(counter, tag, length, added int, marks ...int) {
	for _, mark := range marks {
		if mark >= length+added {
			return
		}
		if mark >= length {
			slicelabNote(counter, mark*%d+tag)
		}
	}
}
`
)

// WithHooks returns the edits, and for each of their packages the functions that they call.
func WithHooks(edits []edit.Edit) []edit.Edit {
	var cases strings.Builder
	for digit := range 16 {
		fmt.Fprintf(&cases, "\tcase %d: return slicelabNext(n >> 4)\n", digit)
	}
	for _, inPackage := range xslices.GroupBy(edits, func(e edit.Edit) string { return filepath.Dir(e.File.Path) }) {
		f := edit.In(inPackage[0].File)
		edits = append(edits, f.Insert(f.Syntax.FileEnd, fmt.Sprintf(hook, cases.String(), Counters, Tags)))
	}
	return edits
}

// Noted is a number that one stack noted some times.
type Noted struct {
	Counter  int
	N, Times int64
	Stack    []*heap.Frame // from the line that noted it
}

// Read returns what a run [WithHooks] noted.
func Read(p *heap.Profile) (all []Noted) {
	for _, s := range p.Samples {
		if !strings.HasSuffix(s.Stack[0].Function, ".slicelabNext") || s.Block > 16 {
			continue
		}
		var n int64
		stack := s.Stack
		for ; len(stack) > 0 && strings.HasSuffix(stack[0].File, "slicelab_tally.go"); stack = stack[1:] {
			if strings.HasSuffix(stack[0].Function, ".slicelabDigit") {
				n = n<<4 | int64(stack[0].Line-lineOfZero)
			}
		}
		all = append(all, Noted{int(n % Counters), n / Counters, s.Allocations, stack})
	}
	return all
}

// Histogram holds how often each number was noted.
type Histogram map[int64]int64

// Add counts what a stack noted. Like append, it returns the result.
func (h Histogram) Add(n Noted) Histogram {
	if h == nil {
		h = Histogram{}
	}
	h[n.N] += n.Times
	return h
}

// Times returns how many numbers were noted.
func (h Histogram) Times() (times int64) {
	for _, often := range h {
		times += often
	}
	return times
}

// Sum adds them up.
func (h Histogram) Sum() (sum int64) {
	for n, often := range h {
		sum += n * often
	}
	return sum
}

// Max returns the largest, of which there must be one.
func (h Histogram) Max() int64 { return slices.Max(slices.Collect(maps.Keys(h))) }
