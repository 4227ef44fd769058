package trace

import (
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/kernelext/trace"
)

// Of a program of several files, only this many lines around each step are listed.
const linesAround = 20

// codeAt returns a line of the source without its indentation.
func codeAt(r Report, at trace.Place) string {
	code := r.Code
	if i := slices.IndexFunc(r.Files, func(f trace.File) bool { return f.Name == at.File }); i >= 0 {
		code = r.Files[i].Code
	}
	if lines := doc.SourceLines(code); at.Line > 0 && at.Line <= len(lines) {
		return doc.Cut(strings.TrimSpace(lines[at.Line-1]), lineColumns)
	}
	return ""
}

// list gives a stepper its source, and returns the row of each place in it.
func list(s *doc.Stepper, r Report) (rows map[trace.Place]int) {
	files, near := r.Files, map[trace.Place]bool{}
	if rows = map[trace.Place]int{}; files == nil {
		files = []trace.File{{Code: r.Code}}
	}
	for _, at := range placesShown(r) {
		for line := at.Line - linesAround; line <= at.Line+linesAround; line++ {
			near[trace.Place{File: at.File, Line: line}] = true
		}
	}
	for _, f := range files {
		last, blanks := -1, 0
		for i, text := range doc.SourceLines(f.Code) {
			at := trace.Place{File: f.Name, Line: i + 1}
			if blanks++; strings.TrimSpace(text) != "" {
				blanks = 0
			}
			// A function from a cell has blank lines in place of the code around it.
			if f.Name != "" && !near[at] || f.Name == "" && (blanks > 1 || blanks == 1 && s.Lines == nil) {
				continue
			}
			if f.Name != "" && last != i {
				s.Lines, s.Numbers = append(s.Lines, f.Name), append(s.Numbers, 0)
			}
			s.Lines, s.Numbers = append(s.Lines, text), append(s.Numbers, at.Line)
			rows[at], last = len(s.Lines), at.Line
		}
	}
	return rows
}

func placesShown(r Report) (places []trace.Place) {
	for _, step := range r.Steps {
		places = append(places, step.Place())
	}
	for _, f := range r.Findings {
		places = append(places, placeOf(f), toFix(f))
	}
	return places
}
