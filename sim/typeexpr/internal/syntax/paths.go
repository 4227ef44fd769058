package syntax

import (
	"fmt"
	"regexp"
	"strings"
)

// paths holds the import paths and folders of an expression, by the identifier
// that stands for each so that the expression parses as Go.
type paths map[string]string

var (
	// Tags and comments are matched so that a path inside one is left alone.
	piece = regexp.MustCompile(
		"`[^`]*`" + `|"(?:[^"\\]|\\.)*"|//.*|/\*.*?\*/|[\[\]]|((?:[\pL\pN_.~-]*/)+[\pL\pN_.~-]+|^\.)\.(\pL[\pL\pN_]*)`,
	)
	// In an array's length, what looks like a path may be a number or a constant,
	// then an operator, then the rest.
	arithmetic = regexp.MustCompile(`^(-?\d[\da-fA-FoOxX_.]*|\p{Lu}[\pL\pN_]*|.*?\.\p{Lu}[\pL\pN_]*)([/-])(.+)$`)
	endsValue  = regexp.MustCompile(`[\pL\pN_)']\s*$`)
)

func (p paths) replace(expr string) string {
	var out strings.Builder
	depth, done := 0, 0
	for _, at := range piece.FindAllStringSubmatchIndex(expr, -1) {
		before, text := expr[done:at[0]], expr[at[0]:at[1]]
		switch {
		case text == "[":
			depth++
		case text == "]":
			depth--
		case at[2] < 0:
		case depth == 0:
			text = p.alias(text)
		case strings.ContainsAny(text[:1], "/-") && endsValue.MatchString(before):
			text = text[:1] + p.inBrackets(text[1:])
		default:
			text = p.inBrackets(text)
		}
		out.WriteString(before + text)
		done = at[1]
	}
	return out.String() + expr[done:]
}

func (p paths) inBrackets(text string) string {
	if parts := arithmetic.FindStringSubmatch(text); parts != nil {
		return p.alias(parts[1]) + parts[2] + p.inBrackets(parts[3])
	}
	if strings.Contains(text, "/unsafe.") {
		return text
	}
	return p.alias(text)
}

// alias replaces the path of a name that has one.
func (p paths) alias(text string) string {
	parts := piece.FindStringSubmatch(text)
	if parts == nil || parts[1] == "" {
		return text
	}
	alias := fmt.Sprintf("_pkg%d", len(p))
	p[alias] = parts[1]
	return alias + "." + parts[2]
}
