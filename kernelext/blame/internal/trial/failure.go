package trial

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	stack    = regexp.MustCompile(`(?s)\n\s*goroutine \d+ .*`)
	varying  = regexp.MustCompile(`0x[0-9a-f]{6,}|\b\d+(\.\d+)?[nµm]?s\b|\d\d:\d\d:\d\d(\.\d+)?|\d{7,}`)
	location = regexp.MustCompile(`(?m)^\s+\S+\.go:\d+:|^panic:`)
)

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

// Signature tells one way of failing from another. A coarse one holds only where
// the test complained, for a test whose words differ from run to run.
func (o *Outcome) Signature(test string, coarse bool) string {
	parts := strings.Split(varying.ReplaceAllString(o.failure(test), "#"), "\n")
	if coarse {
		parts = location.FindAllString(o.failure(test), -1)
	}
	slices.Sort(parts) // parallel subtests print in any order
	return fmt.Sprint(o.Endings[test], slices.Compact(parts))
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
