package trial

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
)

// This file judges a cure by the live heap, which the collector's own log gives.

// Heap is the whole mebibytes that were live after one collection, in two runs.
type Heap struct {
	Written int `json:"writtenMiB"`
	Cured   int `json:"curedMiB"`
}

// censusFor returns the edits that make a program collect garbage, where a cure is judged by that and the program does not.
// It collects twice, since the log of the last collection may be cut off by the exit.
func censusFor(code *syntax.File, c *bug.Cure) []edit.Edit {
	last := bug.LastOfMain(code)
	if !c.Frees || last == nil || code.Uses(bug.Collecting) {
		return nil
	}
	return []edit.Edit{edit.In(code.File).Import("_slruntime", "runtime"), edit.In(code.File).Insert(last.Pos(), "_slruntime.GC(); _slruntime.GC(); ")}
}

func (t *trials) weigh(ctx context.Context, binary string) (r program.Run, heaps []int, err error) {
	for try := 0; try < 3 && heaps == nil && err == nil; try++ { // the program may exit before the log is written
		r, err = t.again(ctx, program.Job{Binary: binary, Debug: "gctrace=1"})
		heaps = takeHeaps(&r)
	}
	return r, heaps, err
}

// A program that never looks at its memory is told only of this many mebibytes or more.
const freedUnasked = 4

func (t *trials) compareHeaps(ctx context.Context, c *Case, written []int) error {
	r, cured, err := t.weigh(ctx, c.cured.binary)
	if err != nil || r.Stopped != "" || written == nil || cured == nil {
		return err
	}
	most, enough := mostFreed(written, cured)
	enough = enough && (censusFor(t.Program.Code, c.Cure) == nil || most.Written-most.Cured >= freedUnasked)
	switch c.Trial = (Trial{Same, r, &most}); {
	case r.Failed() && !t.Plain.Failed():
		c.Outcome = Broke
	case enough:
		c.Outcome = Changed
	}
	return nil
}

var collection = regexp.MustCompile(`gc \d+ @[\d.]+s .* \d+->\d+->(\d+) MB, .*\n`)

// takeHeaps removes the collector's log from a run, and returns the live mebibytes after each collection that the program asked for.
func takeHeaps(r *program.Run) (heaps []int) {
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
