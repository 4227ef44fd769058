package callsite

import (
	"slices"
	"strconv"
	"strings"
	"text/scanner"
)

const helpers = "github.com/slicelab/slicelab/kernelext"

type token struct {
	text   string
	line   int
	spaced bool // whether anything stands between it and the one before
	// run is the same for tokens between which control cannot enter a block.
	run int
}

func scan(source string) (tokens []token) {
	var s scanner.Scanner
	s.Init(strings.NewReader(source))
	s.Error = func(*scanner.Scanner, string) {} // the compiler has accepted it
	runs, end := []int{0}, 0
	for s.Scan() != scanner.EOF {
		text := s.TokenText()
		switch {
		case text == "{":
			runs = append(runs, s.Offset)
		case text == "}" && len(runs) > 1:
			runs = runs[:len(runs)-1]
		case text == "case" || text == "default" || text == "goto":
			runs[len(runs)-1] = s.Offset
		}
		tokens = append(tokens, token{text, s.Line, s.Offset > end, runs[len(runs)-1]})
		end = s.Offset + len(text)
	}
	return tokens
}

// importNames returns what the file calls the package of helpers: "." for a dot import.
func importNames(tokens []token) (names []string) {
	for i, t := range tokens {
		if slices.Contains([]string{"func", "var", "const", "type"}, t.text) {
			break
		}
		if path, _ := strconv.Unquote(t.text); path != helpers || i == 0 {
			continue
		}
		if before := tokens[i-1]; before.line == t.line && !slices.Contains([]string{"import", "(", ";"}, before.text) {
			names = append(names, before.text)
		} else {
			names = append(names, "kernelext")
		}
	}
	return names
}

// list splits what is within the bracket at tokens[0] at its own commas, and
// also returns the tokens after the closing one.
func list(tokens []token) (items [][]token, rest []token) {
	depth, start := 0, 1
	for i, t := range tokens {
		switch t.text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if i > start && (depth == 0 || depth == 1 && t.text == ",") {
			items, start = append(items, tokens[start:i]), i+1
		}
		if depth == 0 {
			return items, tokens[i+1:]
		}
	}
	return nil, nil
}

// text writes tokens on one line, without comments.
func text(tokens []token) string {
	var b strings.Builder
	for i, t := range tokens {
		if i > 0 && t.spaced && (t.line == tokens[i-1].line || tokens[i-1].text == ",") {
			b.WriteByte(' ')
		}
		b.WriteString(t.text)
	}
	return b.String()
}
