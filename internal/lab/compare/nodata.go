package compare

import (
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/lists"
)

// byText compares outputs that were saved with no data.
func (c *comparer) byText(saved []output, fresh [][]output) *change {
	fresh = slices.DeleteFunc(slices.Clone(fresh), func(outputs []output) bool { return len(outputs) != len(saved) })
	for i, was := range saved {
		are := column(fresh, i)
		var ch *change
		if hasResult(are[0]) {
			ch = c.viewByText(c.shownOf(was), lists.Map(are, c.shownOf), c.wordsOf(are))
		} else {
			ch = c.data("", c.trees(saved[i:i+1], nil)[0], c.trees(are, nil))
		}
		if ch != nil {
			return ch
		}
	}
	return nil
}

// wordsOf returns all that the fresh runs' data holds.
func (c *comparer) wordsOf(fresh []output) map[string]bool {
	words := map[string]bool{}
	for _, l := range leaves(c.trees(fresh, nil)) {
		words[l.key] = true
	}
	return words
}

// viewByText lets a line be added or reworded, if its values are still shown or in the data.
func (c *comparer) viewByText(saved shown, fresh []shown, data map[string]bool) *change {
	if ch := c.shownLines(saved.title, lists.Map(fresh, func(s shown) string { return s.title })); ch != nil {
		return ch
	}
	if ch := c.text(saved.printed, lists.Map(fresh, func(s shown) string { return s.printed })); ch != nil {
		return ch
	}
	added := slices.DeleteFunc(slices.Clone(fresh[0].shapes), func(shape string) bool { return saved.lines[shape] != "" })
	for _, shape := range saved.shapes {
		now := shape
		if i := slices.IndexFunc(added, func(other string) bool { return c.differsInData(shape, other, data) }); i >= 0 && fresh[0].lines[shape] == "" {
			now = added[i]
		}
		lines := lists.Map(fresh, func(s shown) string { return s.lines[now] })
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

// lostValue finds a value of reworded lines that the view no longer has.
func lostValue(lines string, fresh []shown, data map[string]bool) *change {
	var still []string
	for _, s := range fresh {
		still = append(still, shownValue.FindAllString(s.String(), -1)...)
	}
	for _, line := range linesOf(lines) {
		for _, value := range shownValue.FindAllString(line, -1) {
			if value != "no" && value != "0x…" && !slices.Contains(still, value) && !data[strings.ReplaceAll(value, ",", "")] {
				return &change{was: value, is: nothing, saved: line, fresh: "(no line with these words or this value)"}
			}
		}
	}
	return nil
}
