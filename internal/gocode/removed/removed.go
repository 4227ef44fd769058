// Package removed knows which of a notebook's code its readers must not get.
package removed

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"unicode"
)

// Variable names the file from which the cells of a notebook that is being published learn its [Code].
const Variable = "SLICELAB_REMOVED"

// Code is the text of a notebook's cells, parted by their tags.
type Code struct{ Removed, Shown string }

// Publishable is [Matcher.Withhold] for the notebook that is being published, if one is.
func Publishable(program string, ran []int) (string, error) {
	path := os.Getenv(Variable)
	if path == "" {
		return program, nil
	}
	var c Code
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	return c.Matcher().Withhold(program, ran), err
}

// Matcher finds a notebook's code in its outputs, where gonb and gofmt have laid it out anew.
type Matcher struct {
	removed, shown string
	words, lines   map[string]bool // of the removed code
}

// Matcher prepares for many questions.
func (c Code) Matcher() Matcher {
	m := Matcher{removed: squeeze(c.Removed), shown: squeeze(c.Shown), words: map[string]bool{}, lines: map[string]bool{}}
	for word := range strings.FieldsFuncSeq(c.Removed, func(r rune) bool { return !inWord(r) }) {
		m.words[word] = true
	}
	for line := range strings.Lines(c.Removed) {
		m.lines[squeeze(line)] = true
	}
	return m
}

// Shown is true of text that readers get anyway, and of text that has no word.
func (m Matcher) Shown(text string) bool {
	return !strings.ContainsFunc(text, inWord) || strings.Contains(m.shown, squeeze(text))
}

// In reports whether a program has a line from the removed code.
func (m Matcher) In(program string) bool {
	return anyLine(program, func(line string) bool { return strings.Contains(m.removed, squeeze(line)) && !m.Shown(line) })
}

// QuotedIn is [Matcher.In] for any text. A name or a type that removed code
// mentions is no quotation, so it takes a whole line with a call or an assignment.
func (m Matcher) QuotedIn(text string) bool {
	return anyLine(text, func(line string) bool {
		return strings.ContainsAny(line, "(=") && m.lines[squeeze(line)] && !m.Shown(line)
	})
}

func anyLine(text string, holds func(string) bool) bool {
	return slices.ContainsFunc(strings.Split(text, "\n"), holds)
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// squeeze drops what gofmt may change.
func squeeze(code string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == ';' {
			return -1
		}
		return unicode.ToLower(r)
	}, code)
}
