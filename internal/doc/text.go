package doc

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Visible writes control characters and invalid UTF-8 as Go escapes, and keeps
// newlines and tabs.
func Visible(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, n := utf8.DecodeRuneInString(s)
		hidden := unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) ||
			r == 0xFFFE ||
			r == 0xFFFF
		if hidden || r == utf8.RuneError && n == 1 {
			quoted := strconv.QuoteToASCII(s[:n])
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteString(s[:n])
		}
		s = s[n:]
	}
	return b.String()
}

var lineBreaks = strings.NewReplacer("\n", `\n`, "\t", `\t`)

// OneLine is [Visible] with newlines and tabs escaped too.
func OneLine(s string) string { return lineBreaks.Replace(Visible(s)) }

// Columns is the width of s in a fixed-width font.
func Columns(s string) (n int) {
	for _, r := range s {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.Is(unicode.Mn, r):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}

// Cut shortens s to limit columns, the last of which is then "…".
func Cut(s string, limit int) string {
	if Columns(s) <= limit {
		return s
	}
	kept := 0
	for i, r := range s {
		if kept += Columns(string(r)); kept >= limit {
			return s[:i] + "…"
		}
	}
	return s
}

// Lines breaks text into lines of at most limit columns, and loses none of it.
// A line ends after a space or a slash if its second half has one.
func Lines(text string, limit int) (lines []string) {
	for Columns(text) > limit {
		line := strings.TrimSuffix(Cut(text, max(limit, 3)), "…")
		if at := strings.LastIndexAny(line, " /"); at >= len(line)/2 {
			line = line[:at+1]
		} else if at := strings.LastIndexByte(line, '\\'); at > 0 && at > len(line)-len(`\U0001f600`) {
			line = line[:at] // an escape stays whole
		}
		lines, text = append(lines, line), text[len(line):]
	}
	return append(lines, text)
}

// SourceLines splits code into lines, with tabs as spaces.
func SourceLines(code string) []string {
	return strings.Split(strings.ReplaceAll(strings.TrimRight(code, " \t\n"), "\t", "    "), "\n")
}
