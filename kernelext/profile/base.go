package profile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/kernelext/profile/internal/compare"
	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/limited"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// base is the earlier run: a report, or a heap profile that has yet to be read beside the source.
type base struct {
	report report.Report
	heap   *heap.Profile
}

func readBase(o Options) (b base, err error) {
	if o.Base == "" {
		if o.Budget != nil {
			err = errors.New("a budget needs an earlier report or heap profile as its base")
		}
		return b, err
	}
	data, err := limited.ReadFile(o.Base)
	if err != nil {
		return b, err
	}
	if !bytes.HasPrefix(bytes.TrimLeft(data, "\uFEFF \t\r\n"), []byte("{")) {
		b.heap, err = heap.Parse(o.Base, data)
		return b, err
	}
	if b.report, err = report.Parse(o.Base, data); err == nil && o.Live && b.report.Kinds == nil {
		err = fmt.Errorf("%s is from before reports had bytes in use: save it again", o.Base)
	}
	return b, err
}

// side reads the base for a comparison.
func (p *profiler) side(b base) (compare.Side, error) {
	if b.heap == nil {
		if b.report.Module != p.Module {
			return compare.Side{}, fmt.Errorf("%s is a report on %s, not on %s", p.Base, b.report.Module, p.Module)
		}
		return compare.Side{Report: b.report}, nil
	}
	wholes := sites.Wholes(b.heap, p.index)
	if len(wholes) == 0 {
		return compare.Side{}, p.foreign(p.Base)
	}
	sites.Realign(b.heap, p.index)
	reading := sites.Read(b.heap, p.index, p.Target, sites.Certain)
	r := report.Report{Workload: report.Workload{Kind: report.Saved}, Target: p.Target, Rate: b.heap.Rate,
		Total: reading.Total, InUse: b.heap.InUse(), Kinds: reading.Kinds}
	for _, s := range reading.Sites {
		r.Sites = append(r.Sites, s.Site)
	}
	return compare.Side{Report: r, Wholes: wholes}, nil
}

func (p *profiler) compare(r report.Report, before compare.Side) *report.Comparison {
	after := compare.Side{Report: r}
	if before.Wholes != nil {
		after.Wholes = sites.Wholes(p.profile, p.index)
	}
	c := compare.Compare(before, after, p.Options.Live)
	c.File = filepath.Base(p.Base)
	p.Budget.hold(c)
	return c
}

// mostReruns is how often work that is over its budget runs again.
const mostReruns = 2

// allowForChance runs the work again if it is over its budget, since pools and
// goroutines make some code vary by more than the runtime does. Twice the range that it shows is noise too.
func (p *profiler) allowForChance(ctx context.Context, c *report.Comparison) error {
	least, most := c.After.Bytes, c.After.Bytes
	noise := c.Noise
	for i := 0; i < mostReruns && c.OverBudget && p.From == ""; i++ {
		p.doing("checking that it is over the budget each time")
		again, err := p.work.Profile(ctx, []edit.Edit{})
		if err != nil || again.Failure != nil {
			return cmp.Or(err, again.Failure)
		}
		size := again.Total().Bytes
		if p.Options.Live {
			size = again.InUse().Bytes
		}
		least, most = min(least, size), max(most, size)
		c.Noise = noise + 2*(most-least)
		p.Budget.hold(c)
	}
	return nil
}
