// Package removed recognises the code that a notebook's readers must not get,
// also after gonb and gofmt have laid it out anew.
package removed

import (
	"slices"
	"strings"
	"unicode"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Matcher finds removed code in a notebook's outputs.
type Matcher struct {
	removed, shown string
	lines          []string // of the removed code
}

// NewMatcher takes the code that is removed, and the text that readers get anyway.
func NewMatcher(removed, shown string) Matcher {
	const aroundEveryProgram = "package main; func main() {"
	return Matcher{squeeze(removed), squeeze(shown + aroundEveryProgram), squeezedLines(removed)}
}

// InProgram reports whether any line of a program comes from the removed code.
func (m Matcher) InProgram(program string) bool {
	return slices.ContainsFunc(squeezedLines(program), func(line string) bool {
		return strings.Contains(m.removed, line) && m.isNew(line)
	})
}

// InText is [Matcher.InProgram] for any text. A name such as solve() is not a
// quotation, so it takes a whole line with a call or an assignment, such as x = solve().
func (m Matcher) InText(text string) bool {
	return slices.ContainsFunc(squeezedLines(text), func(line string) bool {
		return strings.ContainsAny(line, "(=") && slices.Contains(m.lines, line) && m.isNew(line)
	})
}

// isNew reports whether a line would tell readers something.
func (m Matcher) isNew(line string) bool {
	hasWord := strings.ContainsFunc(line, unicode.IsLetter) || strings.ContainsFunc(line, unicode.IsDigit)
	return hasWord && !strings.Contains(m.shown, line)
}

func squeezedLines(text string) []string { return xslices.Map(strings.Split(text, "\n"), squeeze) }

// squeeze drops what gofmt may change.
func squeeze(code string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == ';' {
			return -1
		}
		return unicode.ToLower(r)
	}, code)
}
