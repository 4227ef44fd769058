package compare

import (
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// byText compares outputs that were saved with no data.
func (c *comparer) byText(saved []output, fresh [][]output) *change {
	fresh = slices.DeleteFunc(slices.Clone(fresh), func(outputs []output) bool { return len(outputs) != len(saved) })
	for i, was := range saved {
		are := column(fresh, i)
		var ch *change
		if hasResult(are[0]) {
			ch = c.viewByText(c.shownOf(was), xslices.Map(are, c.shownOf), c.wordsOf(are))
		} else {
			ch = c.data("", c.trees(saved[i:i+1], nil)[0], c.trees(are, nil))
		}
		if ch != nil {
			return ch
		}
	}
	return nil
}

// wordsOf returns all that the fresh runs' data holds, but for names, which only label a result.
func (c *comparer) wordsOf(fresh []output) map[string]bool {
	words := map[string]bool{}
	for _, o := range fresh {
		if !hasResult(o) {
			continue
		}
		result := *o.result
		result.Wording = append([]string{"name"}, result.Wording...)
		for _, l := range leaves(c.tree(&result, nil)) {
			words[l.key] = true
		}
	}
	return words
}

// viewByText lets a line be added or reworded, if its values are still shown or in the data.
func (c *comparer) viewByText(saved shown, fresh []shown, data map[string]bool) *change {
	if ch := c.shownLines(saved.title, xslices.Map(fresh, func(s shown) string { return s.title })); ch != nil {
		return ch
	}
	if ch := c.text(saved.printed, xslices.Map(fresh, func(s shown) string { return s.printed })); ch != nil {
		return ch
	}
	added := slices.DeleteFunc(slices.Clone(fresh[0].shapes), func(shape string) bool { return saved.lines[shape] != "" })
	for _, shape := range saved.shapes {
		now := shape
		if i := slices.IndexFunc(added, func(other string) bool { return c.differsInData(shape, other, data) }); i >= 0 && fresh[0].lines[shape] == "" {
			now = added[i]
		}
		lines := xslices.Map(fresh, func(s shown) string { return s.lines[now] })
		if every(lines, func(text string) bool { return text == "" }) {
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
func (c *comparer) differsInData(saved, fresh string, data map[string]bool) bool {
	return slices.EqualFunc(c.tokens(saved), c.tokens(fresh), func(was, is token) bool { return was.text == is.text || data[is.text] })
}

// lostValue finds a value of reworded lines that the view no longer has. A row of
// a table may have gained columns, and a sentence may have been split.
func lostValue(lines string, fresh []shown, data map[string]bool) *change {
	var still [][]string
	for _, s := range fresh {
		still = append(still, xslices.Map(linesOf(s.String()), valuesOf)...)
	}
	anywhere := slices.Concat(still...)
	for _, line := range linesOf(lines) {
		values := valuesOf(line)
		lost := slices.IndexFunc(values, func(v string) bool { return !slices.Contains(anywhere, v) && !data[strings.ReplaceAll(v, ",", "")] })
		if isRow := 2*len(values) > len(strings.Fields(line)); lost < 0 && isRow {
			lost = slices.Max(append(xslices.Map(still, func(row []string) int { return inOrder(values, row) }), 0))
		}
		if lost >= 0 && lost < len(values) {
			return &change{was: values[lost], is: nothing, saved: line, fresh: "(no line with these words or values)"}
		}
	}
	return nil
}

func valuesOf(line string) []string {
	return slices.DeleteFunc(shownValue.FindAllString(line, -1), func(v string) bool { return v == "no" || v == "0x…" })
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
