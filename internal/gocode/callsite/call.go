package callsite

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/slicelab/slicelab/internal/live"
)

// A literal or a call that is longer than this is cut short.
const longestExpression = 28

type call struct {
	arguments []string
	run       int  // as in token
	postponed bool // by defer or go
}

// findCalls returns the calls to a helper that the runtime would place on a
// line, which is that of the opening parenthesis.
func findCalls(tokens []token, helper string, line int) (calls []call) {
	imported := importNames(tokens)
	for i := 3; i < len(tokens)-1; i++ { // the file starts with its package clause
		if tokens[i].text != helper {
			continue
		}
		start, qualifier := i, "."
		if tokens[i-1].text == "." {
			start, qualifier = i-2, tokens[i-2].text
		}
		rest := tokens[i+1:]
		if rest[0].text == "[" {
			_, rest = list(rest)
		}
		if slices.Contains(imported, qualifier) && len(rest) > 0 && rest[0].text == "(" && rest[0].line == line {
			calls = append(calls, newCall(tokens[start-1], rest))
		}
	}
	return calls
}

func newCall(before token, from []token) call {
	c := call{run: from[0].run, postponed: before.text == "defer" || before.text == "go"}
	arguments, _ := list(from)
	for _, argument := range arguments {
		c.arguments = append(c.arguments, text(argument))
	}
	return c
}

// names returns nil unless the source can account for count arguments.
func (c call) names(count int) []string {
	if len(c.arguments) == 0 || c.postponed {
		return nil
	}
	last, spread := strings.CutSuffix(c.arguments[len(c.arguments)-1], "...")
	if !spread && len(c.arguments) != count {
		return nil
	}
	names := make([]string, count)
	for i := range names {
		if !spread || i < len(c.arguments)-1 {
			names[i] = asName(c.arguments[i])
		} else if all := asName(strings.TrimSpace(last)); all != "" {
			names[i] = live.ElementName(all, i-len(c.arguments)+1)
		}
	}
	for i, name := range names {
		if strings.HasSuffix(name, "…") && slices.Contains(names[:i], name) {
			names[i] = "" // it differs only where it was cut
		}
	}
	return names
}

func asName(expression string) string {
	if utf8.RuneCountInString(expression) > longestExpression && strings.ContainsAny(expression, "({\"`") {
		return strings.TrimSpace(string([]rune(expression)[:longestExpression-1])) + "…"
	}
	return expression
}
