package trace

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/gocode/load"
)

// This file judges a cure by the live heap, which the collector's own log gives.

// censusFor returns the edits that make a program collect garbage, where a cure is judged by that and the program does not.
// It collects twice, since the log of the last collection may be cut off by the exit.
func (t *tracer) censusFor(c *bug.Cure) []load.Edit {
	last := bug.LastOfMain(t.main)
	if !c.Frees || last == nil || t.main.Uses(bug.Collecting) {
		return nil
	}
	return []load.Edit{t.main.Import("_slruntime", "runtime"), t.main.Insert(last.Pos(), "_slruntime.GC(); _slruntime.GC(); ")}
}

func (c *court) weigh(ctx context.Context, binary string) (r run, heaps []int, err error) {
	for try := 0; try < 3 && heaps == nil && err == nil; try++ { // the program may exit before the log is written
		r, err = c.again(ctx, job{binary: binary, debug: "gctrace=1"})
		heaps = r.takeHeaps()
	}
	return r, heaps, err
}

// A program that never looks at its memory is told only of this many mebibytes or more.
const freedUnasked = 4

func (c *court) compareHeaps(ctx context.Context, a *accusation, written []int) error {
	r, cured, err := c.weigh(ctx, a.binary)
	if err != nil || r.stopped != "" || written == nil || cured == nil {
		return err
	}
	most, enough := mostFreed(written, cured)
	enough = enough && (c.censusFor(a.Cure) == nil || most.Written-most.Cured >= freedUnasked)
	switch a.cured, a.heap, a.outcome = r, &most, same; {
	case r.failed() && !c.plain.failed():
		a.outcome = broke
	case enough:
		a.outcome = changed
	}
	return nil
}

var collection = regexp.MustCompile(`gc \d+ @[\d.]+s .* \d+->\d+->(\d+) MB, .*\n`)

// takeHeaps removes the collector's log from a run, and returns the live mebibytes after each collection that the program asked for.
func (r *run) takeHeaps() (heaps []int) {
	for _, m := range collection.FindAllStringSubmatch(r.Stderr, -1) {
		if live, _ := strconv.Atoi(m[1]); strings.Contains(m[0], "(forced)") {
			heaps = append(heaps, live)
		}
	}
	r.Stderr = collection.ReplaceAllString(r.Stderr, "")
	return heaps
}

// mostFreed returns the collection at which a cure freed most, and whether that was at least a quarter of the heap.
func mostFreed(written, cured []int) (most Heap, enough bool) {
	for i := range min(len(written), len(cured)) {
		if i == 0 || written[i]-cured[i] > most.Written-most.Cured {
			most = Heap{written[i], cured[i]}
		}
	}
	return most, most.Cured < most.Written && 4*most.Cured <= 3*most.Written
}
