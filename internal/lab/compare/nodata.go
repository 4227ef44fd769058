package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// This file compares views that the first release saved, with no data.

// valuesIn returns all that the fresh runs' data holds, but for names, which only label a result.
func (c *comparer) valuesIn(fresh []output) (values []string) {
	for _, o := range fresh {
		noNames := &outputmeta.Result{Picture: o.picture()}
		noNames.Wording = []string{"name"}
		if o.result != nil {
			noNames.Fields = o.result.Fields
			values = append(values, c.read(o, []output{{result: noNames}}).values...)
		}
	}
	return values
}

// viewByText lets a line be added or reworded, if its values are still shown or in the data.
func (c *comparer) viewByText(saved shown, fresh []shown, data []string) *change {
	titles := xslices.Map(fresh, func(s shown) string { return s.title })
	if ch := cmp.Or(c.shownLines(saved.title, titles), c.printed(saved, fresh)); ch != nil {
		return ch
	}
	added := xslices.Without(fresh[0].shapes, saved.shapes)
	for _, shape := range saved.shapes {
		now := shape
		i := slices.IndexFunc(added, func(other string) bool { return c.differsInData(shape, other, data) })
		if i >= 0 && fresh[0].lines[shape] == "" {
			now = added[i]
		}
		lines := linesIn(fresh, now)
		if slices.Max(lines) == "" {
			if ch := lostValue(saved.lines[shape], fresh, data); ch != nil {
				return ch
			}
			c.aside++
		} else if ch := c.shownLines(saved.lines[shape], lines); ch != nil {
			return ch
		}
	}
	return nil
}

// differsInData is true of two shapes that differ only in words that are results, as "heap" is.
func (c *comparer) differsInData(saved, fresh string, data []string) bool {
	return slices.EqualFunc(c.tokens(saved), c.tokens(fresh), func(was, is token) bool {
		return was.text == is.text || slices.Contains(data, is.text)
	})
}

// lostValue finds a value of reworded lines that the view no longer has. A row of
// a table may have gained columns, and a sentence may have been split.
func lostValue(lines string, fresh []shown, data []string) *change {
	still := [][]string{nil}
	for _, s := range fresh {
		still = append(still, xslices.Map(linesOf(s.String()), valuesOf)...)
	}
	anywhere := slices.Concat(still...)
	for _, line := range linesOf(lines) {
		values := valuesOf(line)
		lost := slices.IndexFunc(values, func(v string) bool {
			return !slices.Contains(anywhere, v) && !slices.Contains(data, strings.ReplaceAll(v, ",", ""))
		})
		if isRow := 2*len(values) > len(strings.Fields(line)); lost < 0 && isRow {
			lost = slices.Max(xslices.Map(still, func(row []string) int { return inOrder(values, row) }))
		}
		if lost >= 0 && lost < len(values) {
			return &change{was: values[lost], is: nothing, saved: line, fresh: "(no line with these words or values)"}
		}
	}
	return nil
}

func valuesOf(line string) []string {
	return xslices.Without(shownValue.FindAllString(line, -1), []string{"no", "0x…"})
}

// inOrder returns how many of the values, from the first on, the row has in that order.
func inOrder(values, row []string) (n int) {
	for _, v := range row {
		if n < len(values) && v == values[n] {
			n++
		}
	}
	return n
}
