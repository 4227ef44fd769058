package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/slicelab/slicelab/sim"
)

// Number writes n with commas between its thousands.
func Number(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func size(bytes int64) string { return Number(bytes) + " B" }

func count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

func list(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Visible writes control characters and invalid UTF-8 as Go escapes, and keeps
// newlines and tabs.
func Visible(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, n := utf8.DecodeRuneInString(s)
		hidden := unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) || r == 0xFFFE || r == 0xFFFF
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

func oneLine(s string) string { return lineBreaks.Replace(Visible(s)) }

// columns is the width of s in a fixed-width font.
func columns(s string) (n int) {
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

func cut(s string, limit int) string {
	if columns(s) <= limit {
		return s
	}
	kept := 0
	for i, r := range s {
		if kept += columns(string(r)); kept >= limit {
			return s[:i] + "…"
		}
	}
	return s
}

// typeName undoes reflect's spelling of the two aliases that people write.
func typeName(name string) string {
	if rest, ok := strings.CutSuffix(name, "uint8"); ok && (rest == "" || strings.HasSuffix(rest, "]")) {
		return rest + "byte"
	}
	return cut(strings.ReplaceAll(name, "interface {}", "any"), 120)
}

func sliceOf(e sim.Elem) string {
	if e.Name == "" {
		return "[]T"
	}
	return "[]" + typeName(e.Name)
}

func describeElem(e sim.Elem) string {
	text := size(e.Size) + " elements, no pointers"
	if e.Pointers {
		text = size(e.Size) + " elements with pointers"
	}
	if e.Inferred {
		text += " (layout inferred)"
	}
	return text
}

func label(source sim.Source, target sim.Target, more ...string) string {
	return strings.Join(append([]string{string(source), target.String()}, more...), " · ")
}

func describePlace(p sim.Place) string {
	switch p {
	case sim.Stack:
		return "never escapes"
	case sim.Returned:
		return "escapes only by return, not from make, cap read"
	}
	return "on the heap"
}

// groupBy splits items by key, in order of first appearance.
func groupBy[T any](items []T, key func(T) string) (groups [][]T) {
	index := map[string]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := index[k]; !seen {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func distinct(items []string) []string {
	return mapped(groupBy(items, func(s string) string { return s }), func(same []string) string { return same[0] })
}

// nameTargets names several targets briefly: "Go 1.18–1.21, 1.24 amd64, arm64".
func nameTargets(targets []sim.Target) string {
	byArch := groupBy(targets, func(t sim.Target) string { return fmt.Sprint(t.Arch, t.Assumed()) })
	alike := groupBy(byArch, func(ts []sim.Target) string { return fmt.Sprint(nameReleases(ts), ts[0].Assumed()) })
	return strings.Join(mapped(alike, func(group [][]sim.Target) string {
		name := "Go " + nameReleases(group[0]) + " " + strings.Join(mapped(group, func(ts []sim.Target) string { return ts[0].Arch }), ", ")
		if group[0][0].Assumed() {
			name += " (assumed)"
		}
		return name
	}), "; ")
}

func nameReleases(targets []sim.Target) string {
	releases := slices.Compact(slices.Sorted(slices.Values(mapped(targets, func(t sim.Target) sim.Release { return t.Go }))))
	var runs []string
	for len(releases) > 0 {
		n := 1
		for n < len(releases) && releases[n] == releases[n-1]+1 {
			n++
		}
		run := releases[0].String()
		if n > 1 {
			run += "–" + releases[n-1].String()
		}
		runs, releases = append(runs, run), releases[n:]
	}
	return strings.Join(runs, ", ")
}

// Wrap breaks text at spaces into lines of about limit columns.
func Wrap(text string, limit int) string {
	var lines []string
	for word := range strings.FieldsSeq(Visible(text)) {
		if last := len(lines) - 1; last >= 0 && columns(lines[last]+word) < limit {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}
