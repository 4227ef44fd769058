package profile

import (
	"cmp"
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
)

const changesListed = 20

func (r Result) comparison(d *doc.Doc) {
	c := r.Comparison
	if c.OtherWork != nil {
		d.Alert("%s is a report on other work: %s. The two may not be comparable.", c.File, work(*c.OtherWork))
	}
	if c.OtherTarget != nil {
		d.Alert("%s is from %v, which may allocate differently.", c.File, *c.OtherTarget)
	}
	grown := c.After.Bytes - c.Before.Bytes
	text := fmt.Sprintf("Since %s, the bytes %s went from %v to %v%s.", c.File, choose(r.Live, "in use", "allocated"),
		size(c.Before.Bytes), size(c.After.Bytes), choose(max(grown, -grown) <= c.Noise,
			fmt.Sprint(", which is within the noise of ", size(c.Noise)),
			": "+difference(c.Before.Bytes, c.After.Bytes)))
	switch {
	case c.OverBudget:
		d.Alert("%s That is over the budget, which allows %v more.", text, size(*c.Budget))
	case c.Budget != nil:
		d.Say("%s The budget of %v more is kept.", text, size(*c.Budget))
	default:
		d.Say("%s", text)
	}
	if len(c.Changes) == 0 {
		d.Say("No slice or string changed by more than two runs of the same code may.")
		return
	}
	t := table{{"site", "function", "what", "before", "after", "change", "allocations before", "allocations after"}}
	for _, change := range c.Changes {
		before, after := size(change.Before.Bytes), size(change.After.Bytes)
		t.add(change.Place, change.Function, cmp.Or(change.Variable, "(the whole function)"), before, after,
			fmt.Sprint(choose(after > before, "+", ""), after-before), change.Before.Allocations,
			change.After.Allocations)
	}
	d.Add(t.block(changesListed))
}
