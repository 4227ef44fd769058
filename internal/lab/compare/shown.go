package compare

import (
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
	shownValue = regexp.MustCompile(`\[[^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*\]|"(?:[^"\\]|\\.)*"|0x…|\d+(?:[,.]\d+)*|\bno\b`)
	spaces     = regexp.MustCompile(`\[.*\]|".*"|\s+`)
	plural     = regexp.MustCompile(`(# \pL+)s\b`)
)

func (c *comparer) shownOf(o output) shown {
	text, printed, _ := strings.Cut(o.text, "\nOutput\n")
	s := shown{lines: map[string]string{}, printed: strings.Trim(printed, "\n")}
	for i, line := range linesOf(c.relabelled(withoutAddresses(text))) {
		line = spaces.ReplaceAllStringFunc(strings.TrimSpace(line), func(match string) string {
			if strings.TrimSpace(match) == "" {
				return " "
			}
			return match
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

var label = regexp.MustCompile(`Go 1\.\d+\b|\b[a-z0-9]+\b`)

// relabelled puts this machine's release and architecture for those of the saved output.
func (c *comparer) relabelled(text string) string {
	return label.ReplaceAllStringFunc(text, func(word string) string {
		switch word {
		case "Go " + c.then.Go.String():
			return "Go " + c.now.Go.String()
		case c.then.Arch:
			return c.now.Arch
		}
		return word
	})
}

func (s shown) String() string {
	return strings.Join(xslices.Map(s.shapes, func(shape string) string { return s.lines[shape] }), "") + s.printed
}

// shownChange finds a line that has kept its words and changed a value.
func (c *comparer) shownChange(saved, fresh output) *change {
	was, is := c.shownOf(saved), c.shownOf(fresh)
	for _, shape := range was.shapes {
		if strings.Count(was.lines[shape], "\n") == strings.Count(is.lines[shape], "\n") {
			if ch := c.apart().shownLines(was.lines[shape], []string{is.lines[shape]}); ch != nil {
				return ch
			}
		}
	}
	if was.printed == "" || is.printed == "" {
		return nil
	}
	return c.apart().text(was.printed, []string{is.printed})
}

// shownLines compares lines in which 1,024 is one number.
func (c *comparer) shownLines(saved string, fresh []string) *change {
	ch := c.text(saved, fresh)
	if ch != nil && ch.saved != ch.fresh {
		was, is := shownValue.FindAllString(ch.saved, -1), shownValue.FindAllString(ch.fresh, -1)
		for i := range min(len(was), len(is)) {
			if was[i] != is[i] && strings.Contains(was[i]+is[i], ",") {
				ch.was, ch.is = was[i], is[i]
				break
			}
		}
	}
	return ch
}
