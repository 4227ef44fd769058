package doc

import "strings"

// DiffLine is a line of a unified diff, without its line end.
type DiffLine struct {
	Text   string
	Change string // "+" if it is added, "-" if it is removed, and else ""
}

// DiffLines splits the diff of one file, or bare lines with no heading.
func DiffLines(diff string) (lines []DiffLine) {
	inHunk := !strings.Contains(diff, "@@")
	for text := range strings.SplitSeq(strings.TrimSuffix(diff, "\n"), "\n") {
		line := DiffLine{Text: text}
		if inHunk = inHunk || strings.HasPrefix(text, "@@"); inHunk && strings.IndexAny(text, "+-") == 0 {
			line.Change = text[:1]
		}
		lines = append(lines, line)
	}
	return lines
}
