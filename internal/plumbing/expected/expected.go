// Package expected reads what a program should print from its last comment, as in a Go example:
//
//	fmt.Println(s)
//	// Output:
//	// [1 2 3]
package expected

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// Output is what a program should print.
type Output struct {
	Text      string `json:"text"`
	Unordered bool   `json:"unordered,omitempty"` // the comment says "Unordered output:"
}

// A Difference is the first line in which an output is not as expected. A line that one side lacks is "".
type Difference struct {
	Line int    `json:"line"` // from 1, among the sorted lines if their order is free
	Want string `json:"want"`
	Got  string `json:"got"`
}

var heading = regexp.MustCompile(`(?i)^\s*(unordered )?output:`)

// Find returns the last output comment that ends a function or the source, or nil.
// The source may be bare statements, and need not compile.
func Find(src string) (found *Output) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(src))
	s.Init(file, []byte(src), nil, scanner.ScanComments)
	var comments ast.CommentGroup // since the last token, from the heading on
	for depth, lastLine := 0, 0; ; {
		pos, tok, text := s.Scan()
		switch tok {
		case token.COMMENT:
			comment := &ast.Comment{Text: text}
			startsGroup := file.Line(pos) > lastLine+1 || !heading.MatchString(comments.Text())
			if startsGroup {
				comments.List = nil
			}
			comments.List = append(comments.List, comment)
			lastLine = file.Line(pos) + strings.Count(text, "\n")
			continue
		case token.SEMICOLON:
			continue
		case token.LBRACE:
			depth++
		case token.RBRACE:
			depth--
		}
		atEnd := tok == token.EOF || tok == token.RBRACE && depth == 0
		if match := heading.FindStringSubmatch(comments.Text()); match != nil && atEnd {
			found = &Output{Text: strings.TrimSpace(comments.Text()[len(match[0]):]), Unordered: match[1] != ""}
		}
		if tok == token.EOF {
			return found
		}
		comments.List = nil
	}
}

// Compare returns the first line of printed that is not as expected, or nil if there is none.
func (o Output) Compare(printed string) *Difference {
	want, got := o.lines(o.Text), o.lines(printed)
	for i := range max(len(want), len(got)) {
		if i >= len(want) || i >= len(got) || want[i] != got[i] {
			return &Difference{Line: i + 1, Want: lineAt(want, i), Got: lineAt(got, i)}
		}
	}
	return nil
}

// lines leaves out what a comment cannot hold: spaces at the end of a line, and a second blank line in a row.
func (o Output) lines(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		lines = append(lines, strings.TrimRight(line, " \t\r\n"))
	}
	lines = slices.CompactFunc(lines, func(a, b string) bool { return a+b == "" })
	if o.Unordered {
		slices.Sort(lines)
	}
	return lines
}

func lineAt(lines []string, i int) string {
	if i < len(lines) {
		return lines[i]
	}
	return ""
}
