// Package noise compares what runs of a program print, where some of that varies from run to run.
package noise

import (
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

var (
	// Addresses, times of day, and the times that tests took.
	incidental = regexp.MustCompile(`0x[0-9a-f]{5,}|\b\d{12,15}\b|\d\d:\d\d:\d\d(\.\d+)?|\(\d+\.\d\ds\)`)
	word       = regexp.MustCompile(`[\pL\pN_.-]+`)
)

// Masked returns a text without what is known to differ between runs.
func Masked(text string) string { return incidental.ReplaceAllString(text, "_") }

// Departs reports whether the outputs in steady all agree on something that none of the others has.
// That may be how often a word or a line occurs, the number of lines or, unless anyOrder is set, the whole text.
//
// So "total 7 in 3ms" departs from "total 6 in 4ms" and "total 6 in 5ms", but "total 6 in 3ms" does not.
func Departs(steady, others []string, anyOrder bool) bool {
	count := func(text string) map[string]int { return features(Masked(text), anyOrder) }
	usual, tried := xslices.Map(steady, count), xslices.Map(others, count)
	for feature, n := range usual[0] {
		has := func(counts map[string]int) bool { return counts[feature] == n }
		if len(xslices.Filter(usual, has)) == len(usual) && !slices.ContainsFunc(tried, has) {
			return true
		}
	}
	return false
}

func features(text string, anyOrder bool) map[string]int {
	counts := map[string]int{"lines": strings.Count(text, "\n")}
	for line := range strings.Lines(text) {
		counts["line "+line]++
	}
	for _, word := range word.FindAllString(text, -1) {
		counts["word "+word]++
	}
	if !anyOrder {
		counts["text "+text]++
	}
	return counts
}
