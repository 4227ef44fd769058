package compare

import (
	"cmp"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// outputs compares a cell's rich outputs: by their data where both sides have it.
func (c *comparer) outputs(saved []output, fresh [][]output) *change {
	trees := func(outputs, otherSide []output) []any {
		return xslices.Map(outputs, func(o output) any { return c.read(o, otherSide).tree })
	}
	was := trees(saved, fresh[0])
	are := xslices.Map(fresh, func(outputs []output) []any { return trees(outputs, saved) })
	var inView *change
	if len(saved) == len(fresh[0]) {
		paired := xslices.Filter(fresh, func(outputs []output) bool { return len(outputs) == len(saved) })
		for i, o := range saved {
			ch, byData := c.view(o, column(paired, i))
			if inView = cmp.Or(inView, ch); !byData {
				was[i] = are[0][i]
			}
		}
	}
	return cmp.Or(c.apart().list("", was, are), inView)
}

// view compares what the data of an output leaves out, and reports whether its data is to be compared too.
func (c *comparer) view(saved output, fresh []output) (ch *change, byData bool) {
	if saved.result == nil && fresh[0].result != nil {
		return c.viewByText(c.shownOf(saved), xslices.Map(fresh, c.shownOf), c.valuesIn(fresh)), false
	}
	was, is := c.read(saved, fresh), c.read(fresh[0], []output{saved})
	varied := len(xslices.Without(was.ofRun, is.ofRun))
	c.aside += varied + len(xslices.Without(was.values, is.values))
	switch {
	case saved.result == nil:
	case saved.picture() == "bench":
		return conclusions(timingsOf(saved), xslices.Map(fresh, timingsOf)), true
	case c.apart().data("", was.tree, []any{is.tree}) != nil:
		// On another machine the data may differ beyond what the view says, as it describes the release too.
		return nil, c.then == c.now || c.shownOf(saved).String() != c.shownOf(fresh[0]).String()
	case varied == 0:
		return c.apart().shownChange(c.shownOf(saved), xslices.Map(fresh, c.shownOf)), true
	}
	return nil, true
}
