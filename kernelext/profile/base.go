package profile

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/kernelext/profile/internal/compare"
	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/limited"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// readBase reads the earlier run: a report, or a heap profile that has yet to be matched with the source.
func (p *profiler) readBase(context.Context) error {
	if p.Base == "" {
		return nil
	}
	data, err := limited.ReadFile(p.Base)
	if err != nil {
		return err
	}
	if !bytes.HasPrefix(bytes.TrimLeft(data, "\uFEFF \t\r\n"), []byte("{")) {
		p.baseHeap, err = heap.Parse(p.Base, data)
		return err
	}
	if p.before.Report, err = report.Parse(p.Base, data); err == nil && p.Live && p.before.Kinds == nil {
		return fmt.Errorf("%s is from before reports had bytes in use: save it again", p.Base)
	}
	return err
}

func (p *profiler) matchBase(context.Context) error {
	if p.baseHeap == nil {
		if p.Base != "" && p.before.Module != p.name {
			return fmt.Errorf("%s is a report on %s, not on %s", p.Base, p.before.Module, p.name)
		}
		return nil
	}
	p.before.Wholes = sites.Wholes(p.baseHeap, p.index)
	sites.Realign(p.baseHeap, p.index)
	r := sites.Read(p.baseHeap, p.index, p.module.Target, sites.Certain)
	r.ListSites()
	r.Workload.Kind = report.Saved
	p.before.Report = r.Report
	return p.refuseForeign(r, p.Base)
}

// mostReruns is how often work that is over its budget runs again.
const mostReruns = 2

// compare runs the work again if it is over its budget, since pools and goroutines
// make some code vary by more than the runtime does. Twice the range that it shows is noise too.
func (p *profiler) compare(ctx context.Context) error {
	if p.Base == "" {
		return nil
	}
	c := compare.Compare(p.before, compare.Side{Report: p.Report, Wholes: sites.Wholes(p.Profile, p.index)}, p.Live)
	p.Comparison, c.File = c, filepath.Base(p.Base)
	least, most, noise := c.After.Bytes, c.After.Bytes, c.Noise
	p.Budget.hold(c)
	for i := 0; c.OverBudget && i < mostReruns && p.From == ""; i++ {
		again, err := p.work.Profile(ctx, "checking that it is over the budget each time", []edit.Edit{})
		if err != nil || again.Failure != nil {
			return cmp.Or(err, again.Failure)
		}
		size := again.Total().Bytes
		if p.Live {
			size = again.InUse().Bytes
		}
		least, most = min(least, size), max(most, size)
		c.Noise = noise + 2*(most-least)
		p.Budget.hold(c)
	}
	return nil
}
