package compare

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/slicelab/slicelab/sim"
)

// token is a word, a number or a mark.
type token struct {
	text  string
	key   string // is equal for tokens that are known to mean the same
	kind  kind
	space string // what comes before it
	depth int    // how many brackets and quotes are open before it
}

func (t token) isMark(marks string) bool { return len(t.text) == 1 && strings.Contains(marks, t.text) }

func (t token) isWord() bool {
	return strings.ContainsFunc(t.text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

type kind int

const (
	plain     kind = iota
	machine        // the testing package or gonb wrote it, of the machine that it ran on
	release        // "Go 1.26", "go1.26.8"
	timestamp      // it is set aside only if it is the time of the run
	perOp          // a benchmark's B/op or allocs/op
)

const (
	benchmarkPattern = `(?:-\d+\s+)?\d+\t\s*[\d.]+ ns/op(?:\t\s*[\d.]+ MB/s)?`
	gonbPattern      = `(?:/[^\s:"']*)?gonb_[0-9a-f]{8}(?:/main(?:_test)?\.go:\d+)?|` +
		`\bmain(?:_test)?\.go:\d+|\[\[ Cell \[\d+\]`
	wordPattern = `-?[\pL\pN_]*\d(?:\.\d+)?e[-+]\d+|(?:-\d)?[\pL\pN_]+(?:\.\d[\pL\pN_]*)*|-\d(?:\.\d[\pL\pN_]*)*`
)

// The groups are in the order of the kinds.
var tokenPattern = regexp.MustCompile(`(` + benchmarkPattern + `|` + gonbPattern +
	`)|(Go 1\.\d+\b|go1\.\d+(?:\.\d+|rc\d+)?\b)|(` + timePattern +
	`)|([\d.]+ (?:B|allocs)/op)|` + wordPattern + `|\S`)

// viewPattern also knows the commas that a view puts between thousands.
var viewPattern = regexp.MustCompile(`\d+(?:,\d{3})+|` + tokenPattern.String())

// tokens splits a line. The last token is its end, which holds any space there.
func (c *comparer) tokens(line string) (all []token) {
	var end, brackets, quotes int
	for _, match := range c.words.FindAllStringSubmatchIndex(line, -1) {
		t := token{text: line[match[0]:match[1]], space: line[end:match[0]], depth: brackets + quotes}
		for k := machine; k <= perOp; k++ {
			if match[2*k] >= 0 {
				t.kind = k
			}
		}
		t.key = c.keyOf(t)
		end, all = match[1], append(all, t)
		switch t.text {
		case "[", "{":
			brackets++
		case "]", "}":
			brackets = max(0, brackets-1)
		case `"`:
			quotes = 1 - quotes
		}
	}
	return append(all, token{space: line[end:]})
}

func (c *comparer) keyOf(t token) string {
	switch {
	case t.kind == machine:
		return "(machine)"
	case t.kind == timestamp:
		return "(time)"
	case t.kind == perOp:
		return t.text[strings.IndexByte(t.text, ' '):]
	case t.kind == release && c.isOwnRelease(t.text):
		return "(release)"
	case c.isOwnArch(t.text):
		return "(architecture)"
	}
	return t.text
}

// isOwnRelease is true of the release of either machine: as a label, that is no result.
func (c *comparer) isOwnRelease(text string) bool {
	r, err := sim.ParseRelease(text)
	return err == nil && (r == c.then.Go || r == c.now.Go)
}

func (c *comparer) isOwnArch(text string) bool {
	return text != "" && (text == c.then.Arch || text == c.now.Arch)
}

func isArch(text string) bool {
	t, err := sim.ParseTarget(sim.Newest.String(), text)
	return err == nil && t.Arch == text
}
