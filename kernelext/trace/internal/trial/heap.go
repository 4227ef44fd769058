package trial

import (
	"context"
	"regexp"
	"strconv"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
)

// This file judges a cure by the live heap, as the collector counts it.

// Heap is what was live after one collection, in two runs.
type Heap struct {
	Written int   `json:"writtenMiB"` // in whole mebibytes
	Cured   int   `json:"curedMiB"`
	Freed   int64 `json:"freedBytes"`
}

const census = `{ var _slm _slruntime.MemStats; _slruntime.GC(); _slruntime.ReadMemStats(&_slm); ` +
	`println("slicelab: live heap", _slm.HeapAlloc) }; `

var censusLine = regexp.MustCompile(`slicelab: live heap (\d+)\n`)

// censusFor returns the edits that make a program print its live heap, where a cure is judged by that.
func censusFor(code *syntax.File, c *bug.Cure) (edits []edit.Edit) {
	if !c.Frees {
		return nil
	}
	imports := map[*load.File]bool{}
	for n := range code.Nodes() {
		if !bug.IsCensus(code, n) {
			continue
		}
		file := code.At(n.Pos())
		if edits = append(edits, edit.In(file).Insert(n.Pos(), census)); !imports[file] {
			imports[file], edits = true, append(edits, edit.In(file).Import("_slruntime", "runtime"))
		}
	}
	return edits
}

// weigh returns a run without the lines of its censuses, and the bytes that each found.
func (t *trials) weigh(ctx context.Context, binary string) (r program.Run, heaps []int64, err error) {
	r, err = t.again(ctx, program.Job{Binary: binary})
	for _, m := range censusLine.FindAllStringSubmatch(r.Stderr, -1) {
		live, _ := strconv.ParseInt(m[1], 10, 64)
		heaps = append(heaps, live)
	}
	r.Stderr = censusLine.ReplaceAllString(r.Stderr, "")
	return r, heaps, err
}

func (t *trials) compareHeaps(ctx context.Context, c *Case, written []int64) error {
	r, cured, err := t.weigh(ctx, c.cured.binary)
	if err != nil || r.Stopped != "" || written == nil || cured == nil {
		return err
	}
	most := mostFreed(written, cured)
	switch c.Trial = (Trial{Outcome: Same, Run: r, Heap: &most}); {
	case r.Failed() && !t.Plain.Failed():
		c.Outcome = Broke
	case most.Freed >= probe.LeastFreed:
		c.Outcome = Changed
	}
	return nil
}

// mostFreed returns the census at which a cure freed most.
func mostFreed(written, cured []int64) (most Heap) {
	for i := range min(len(written), len(cured)) {
		if freed := written[i] - cured[i]; i == 0 || freed > most.Freed {
			most = Heap{int(written[i] >> 20), int(cured[i] >> 20), freed}
		}
	}
	return most
}
