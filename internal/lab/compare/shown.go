package compare

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// This file compares the text of views, whose wording may have changed. Lines
// that have the same words must have the same values.

// shown is a view's text, taken apart.
type shown struct {
	title   string
	shapes  []string          // each line's words, in the order of their first use
	lines   map[string]string // by shape
	printed string            // by a traced program: it is the user's own, and is never reworded
}

var (
	shownValue = regexp.MustCompile(
		`\[[^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*\]|"(?:[^"\\]|\\.)*"|0x…|\d+(?:[,.]\d+)*|\bno\b`)
	spaces = regexp.MustCompile(`\[.*\]|".*"|\s+`)
	plural = regexp.MustCompile(`(# \pL+)s\b`)
)

func (c *comparer) shownOf(o output) shown {
	text, printed, _ := strings.Cut(o.text, "\nOutput\n")
	s := shown{lines: map[string]string{}, printed: strings.Trim(printed, "\n")}
	relabel := strings.NewReplacer(c.then.String(), c.now.String(), "Go "+c.then.Go.String(), "Go "+c.now.Go.String())
	for i, line := range linesOf(relabel.Replace(withoutAddresses(text))) {
		line = spaces.ReplaceAllStringFunc(strings.TrimSpace(line), func(match string) string {
			return cmp.Or(strings.TrimSpace(match), " ")
		})
		if line == "" {
			continue
		}
		if i == 0 {
			s.title = line
		}
		shape := plural.ReplaceAllString(shownValue.ReplaceAllString(line, "#"), "$1")
		if s.lines[shape] == "" {
			s.shapes = append(s.shapes, shape)
		}
		s.lines[shape] += line + "\n"
	}
	return s
}

func (s shown) String() string {
	return strings.Join(xslices.Map(s.shapes, func(shape string) string { return s.lines[shape] }), "") + s.printed
}

func linesIn(views []shown, shape string) []string {
	return xslices.Map(views, func(s shown) string { return s.lines[shape] })
}

// shownChange finds a line that has kept its words and changed a value.
func (c *comparer) shownChange(saved shown, fresh []shown) (ch *change) {
	for _, shape := range saved.shapes {
		if strings.Count(saved.lines[shape], "\n") == strings.Count(fresh[0].lines[shape], "\n") {
			ch = cmp.Or(ch, c.shownLines(saved.lines[shape], linesIn(fresh, shape)))
		}
	}
	if saved.printed == "" || fresh[0].printed == "" {
		return ch
	}
	return cmp.Or(ch, c.printed(saved, fresh))
}

func (c *comparer) printed(saved shown, fresh []shown) *change {
	return c.text(saved.printed, xslices.Map(fresh, func(s shown) string { return s.printed }))
}

// shownLines compares lines in which 1,024 is one number.
func (c *comparer) shownLines(saved string, fresh []string) *change {
	view := c.apart()
	view.words = viewPattern
	return view.text(saved, fresh)
}
