// Package compare decides whether a notebook still gives its saved results.
//
// One rule serves throughout: what all fresh runs agree on, the saved output must
// agree on too. So a difference is set aside only at a place where fresh runs
// differ among themselves, or where its source is known, as an address is to a view.
package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/sim"
)

// Runner executes a notebook on a new kernel. attempt counts from 0, and each
// attempt should link programs at another address. took is the time of each cell.
type Runner func(nb *notebook.Notebook, attempt int) (fresh *notebook.Notebook, took []time.Duration, err error)

// Report is what a check found.
type Report struct {
	Changes       []string // one for each cell whose results changed
	Skipped       []string // the cells that were not run
	Values, Cells int      // the values that differ and were set aside, and the cells that hold them
	Runs          int
}

// A cell that differs is run in up to wholeRuns kernels, and then repeated in one
// more. A map of two keys takes its rarer order one time in eight, and 35 runs
// miss a saved order about one time in 850.
const (
	wholeRuns                  = 3
	fewestRepeats, mostRepeats = 12, 32
	timeForRepeats             = 90 * time.Second
)

// checking is a check under way.
type checking struct {
	saved *notebook.Notebook
	run   Runner
	began time.Time
	host  sim.Target // of the fresh runs
	cells []*cell    // those that are run
	runs  int
}

// cell is what is known so far of one cell.
type cell struct {
	index  int
	saved  results
	fresh  []results
	took   time.Duration
	change *change
	aside  int
}

// Check runs a notebook, again only while some cell differs, and reports on it.
func Check(saved *notebook.Notebook, run Runner) (Report, error) {
	c := checking{saved: saved, run: run, began: time.Now()}
	if err := c.firstRun(); err != nil {
		return Report{}, err
	}
	// A notebook that cannot run again gives no more evidence, and its differences stand.
	var err error
	for err == nil && c.runs < wholeRuns && len(c.differing()) > 0 {
		err = c.rerun(1)
	}
	if err == nil && slices.ContainsFunc(c.differing(), func(cell *cell) bool { return !cell.change.certain }) {
		_ = c.rerun(c.repeats())
	}
	return c.report(), nil
}

func (c *checking) firstRun() error {
	fresh, took, err := c.run(c.saved, 0)
	if err != nil {
		return err
	}
	c.host, c.runs = fresh.Origin(), 1
	c.host.Arch = cmp.Or(c.host.Arch, sim.Host().Arch)
	for i, saved := range c.saved.Cells {
		if saved.Type == "code" && !saved.Skipped() {
			next := &cell{index: i, saved: resultsOf(saved), took: took[i]}
			c.cells = append(c.cells, next)
			c.add(next, []results{resultsOf(fresh.Cells[i])})
		}
	}
	return nil
}

func (c *checking) differing() []*cell {
	return xslices.Filter(c.cells, func(cell *cell) bool { return cell.change != nil })
}

func (c *checking) repeats() int {
	once := time.Millisecond
	for _, cell := range c.differing() {
		once += cell.took
	}
	return min(max(int(timeForRepeats/once), fewestRepeats), mostRepeats)
}

// rerun runs the notebook as far as the last cell that differs, and those that do n times.
func (c *checking) rerun(n int) error {
	cells := c.differing()
	times := slices.Repeat([]int{1}, cells[len(cells)-1].index+1)
	for _, cell := range cells {
		times[cell.index] = n
	}
	nb, err := c.saved.Repeating(times)
	if err != nil {
		return err
	}
	fresh, _, err := c.run(nb, c.runs)
	if err != nil {
		return err
	}
	c.runs++
	for before, cell := range cells {
		runs := xslices.Map(fresh.Cells[cell.index+before*(n-1):][:n], resultsOf)
		c.add(cell, c.evidence(cell, runs))
	}
	return nil
}

// evidence returns the runs that show how a cell varies by chance. A run that
// broke off shows nothing, nor do repeats of a cell that sees its earlier runs,
// through a file for instance, and so never gives its first result again.
func (c *checking) evidence(cell *cell, runs []results) []results {
	runs = slices.DeleteFunc(runs, func(r results) bool {
		return r.outline() != cell.fresh[0].outline() && r.outline() != cell.saved.outline()
	})
	like := func(others []results) func(results) bool {
		return func(r results) bool { return c.comparer(c.host).results(r, others) == nil }
	}
	if len(runs) < 2 || slices.ContainsFunc(runs[1:], like(cell.fresh)) {
		return runs
	}
	if like(cell.fresh)(runs[0]) || every(runs[1:], like(runs[:1])) {
		return nil
	}
	return runs
}

func (c *checking) add(cell *cell, runs []results) {
	cell.fresh = append(cell.fresh, runs...)
	compare := c.comparer(c.origin(cell))
	cell.change = compare.results(cell.saved, cell.fresh)
	cell.aside = compare.aside
}

func (c *checking) comparer(then sim.Target) *comparer {
	return &comparer{then: then, now: c.host, clock: clock{c.began, time.Now()}, words: tokenPattern}
}

func (c *checking) origin(cell *cell) sim.Target {
	return cmp.Or(c.saved.Cells[cell.index].Origin(), c.saved.Origin())
}

func (c *checking) report() Report {
	r := Report{Runs: c.runs}
	for i, cell := range c.saved.Cells {
		if cell.Skipped() {
			r.Skipped = append(r.Skipped, c.saved.Name(i))
		}
	}
	for _, cell := range c.cells {
		if cell.change != nil {
			r.Changes = append(r.Changes,
				fmt.Sprintf("%s, saved with %s: %s", c.saved.Name(cell.index), nameOf(c.origin(cell)), cell.change))
		} else if cell.aside > 0 {
			r.Values, r.Cells = r.Values+cell.aside, r.Cells+1
		}
	}
	return r
}

func nameOf(origin sim.Target) string {
	if origin.Go == 0 {
		return "an unknown Go release"
	}
	return strings.TrimSpace("Go " + origin.Go.String() + " " + origin.Arch)
}
