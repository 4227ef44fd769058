package profile

import (
	"cmp"
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
)

const changesListed = 20

func comparison(d *doc.Doc, r Result) {
	c := r.Comparison
	if c.OtherWork != nil {
		d.Alert("%s is a report on other work: %s. The two may not be comparable.", c.File, work(*c.OtherWork))
	}
	if c.OtherTarget != nil {
		d.Alert("%s is from %v, which may allocate differently.", c.File, *c.OtherTarget)
	}
	verdict(d, r)
	if len(c.Changes) == 0 {
		d.Say("No slice or string changed by more than two runs of the same code may.")
		return
	}
	t := d.Table("site", "function", "what", "before", "after", "change", "allocations before", "allocations after")
	for _, change := range c.Changes {
		what, grown := cmp.Or(change.Variable, "(the whole function)"), size(change.After.Bytes-change.Before.Bytes)
		if change.After.Bytes > change.Before.Bytes {
			grown = cell{"+" + grown.text, "+" + grown.tip}
		}
		addRow(t, plain(change.String()), plain(change.Function), cell{doc.Cut(what, 24), what}, size(change.Before.Bytes), size(change.After.Bytes),
			grown, plain(doc.Number(change.Before.Allocations)), plain(doc.Number(change.After.Allocations)))
	}
	t.Shorten(changesListed)
}

func verdict(d *doc.Doc, r Result) {
	c, measure := r.Comparison, "allocated"
	if r.Live {
		measure = "in use"
	}
	grown := c.After.Bytes - c.Before.Bytes
	text := fmt.Sprintf("Since %s, the bytes %s went from %s to %s", c.File, measure, doc.ShortSize(c.Before.Bytes), doc.ShortSize(c.After.Bytes))
	if max(grown, -grown) <= c.Noise {
		text += fmt.Sprintf(", which is within the noise of %s.", doc.ShortSize(c.Noise))
	} else {
		text += ": " + difference(c.Before.Bytes, c.After.Bytes) + "."
	}
	switch {
	case c.OverBudget:
		d.Alert("%s That is over the budget, which allows %s more.", text, doc.ShortSize(*c.Budget))
	case c.Budget != nil:
		d.Say("%s The budget of %s more is kept.", text, doc.ShortSize(*c.Budget))
	default:
		d.Say("%s", text)
	}
}
