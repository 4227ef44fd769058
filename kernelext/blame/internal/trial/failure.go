package trial

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/noise"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

var stack = regexp.MustCompile(`(?s)\n\s*goroutine \d+ .*`)

// failure returns what a test and its failing subtests printed, without any stack.
func (o *Outcome) failure(test string) string {
	var text strings.Builder
	for _, name := range o.Family(test) {
		if o.Endings[name].Bad() {
			text.Write(stack.ReplaceAll(o.Outputs[name], []byte("\n")))
		}
	}
	return text.String()
}

// FailsLike reports whether a test ended as in some other runs, and printed what it printed in all of them.
func (o *Outcome) FailsLike(test string, others ...*Outcome) bool {
	text := func(o *Outcome) string { return fmt.Sprintln(o.Endings[test]) + o.failure(test) }
	return !noise.Departs(xslices.Map(others, text), []string{text(o)}, true) // parallel subtests print in any order
}

const (
	excerptLines = 8
	excerptWidth = 200
)

// Excerpt returns the first lines of a test's failure, with paths relative to root.
func (o *Outcome) Excerpt(test, root string) string {
	failure := strings.ReplaceAll(strings.ToValidUTF8(o.failure(test), "\uFFFD"), root+string(filepath.Separator), "")
	var lines []string
	for line := range strings.Lines(controls.ReplaceAllString(failure, "")) {
		line = strings.TrimRight(strings.TrimPrefix(line, "    "), " \n")
		if short := fmt.Sprintf("%.*s", excerptWidth, line); short != line {
			line = short + "…"
		}
		if len(lines) == excerptLines {
			return strings.Join(append(lines, "…"), "\n")
		}
		if line != "" {
			lines = append(lines, strings.TrimSuffix(line, " [recovered, repanicked]"))
		}
	}
	return strings.Join(lines, "\n")
}

var controls = regexp.MustCompile(`\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f]`)
