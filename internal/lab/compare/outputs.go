package compare

import (
	"cmp"
	"slices"

	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// outputs compares a cell's rich outputs: by their data where both sides have it.
func (c *comparer) outputs(saved []output, fresh [][]output) *change {
	if slices.ContainsFunc(fresh[0], hasResult) && !slices.ContainsFunc(saved, hasResult) && len(saved) == len(fresh[0]) {
		return c.byText(saved, fresh)
	}
	was, are := c.trees(saved, fresh[0]), xslices.Map(fresh, func(outputs []output) []any { return c.trees(outputs, saved) })
	var edited *change
	for i := range min(len(saved), len(fresh[0])) {
		if !hasResult(saved[i]) || !hasResult(fresh[0][i]) {
			continue
		}
		switch sameData := c.apart().data("", was[i], are[0][i:i+1]) == nil; {
		case sameData && edited == nil && !variesIn(was[i], are[0][i]) && c.showsSteadily(fresh, i):
			edited = c.shownChange(saved[i], fresh[0][i])
		case !sameData && c.then != c.now && c.shownOf(saved[i]).String() == c.shownOf(fresh[0][i]).String():
			was[i] = are[0][i] // the data describes the release too, beyond what the view says
			c.aside++
		}
	}
	return cmp.Or(c.list("", was, are), edited)
}

// showsSteadily reports whether an output has the same text in all fresh runs.
func (c *comparer) showsSteadily(fresh [][]output, i int) bool {
	return every(fresh, func(outputs []output) bool { return i < len(outputs) }) &&
		agree(column(fresh, i), func(o output) string { return c.shownOf(o).String() })
}

func hasResult(o output) bool { return o.result != nil }

func (c *comparer) trees(outputs, otherSide []output) []any {
	others := map[string]*outputmeta.Result{}
	for _, o := range otherSide {
		if hasResult(o) {
			others[o.result.Picture] = o.result
		}
	}
	return xslices.Map(outputs, func(o output) any {
		switch {
		case hasResult(o):
			return c.tree(o.result, others[o.result.Picture])
		case o.image != "":
			return map[string]any{"image": leaf{o.image, perRun}}
		}
		return leaf{o.text, o.text}
	})
}

// variesIn reports whether two trees differ in a value that belongs to one run.
func variesIn(a, b any) bool { return !slices.Equal(perRunValues(a), perRunValues(b)) }

func perRunValues(v any) (all []string) {
	for _, l := range leaves(v) {
		if l.key == perRun {
			all = append(all, l.text)
		}
	}
	return slices.Sorted(slices.Values(all))
}
