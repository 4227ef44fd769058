package notebook

import (
	"regexp"
	"strconv"
	"strings"
)

// This file tells a result from what differs in every run.

// Addresses, timings, the shape of a benchmark's line, and log's time of day.
var noise = regexp.MustCompile(`0x[0-9a-f]{5,}…?|0x[0-9a-f]*…|\{(?:Data:)?\d{12,15}\b|` +
	`(?:-\d+\s+\d+\s+|\b\d+\s+)?\b[\d.]+ ns/op|\b[\d.]+ MB/s|\b(?:\d+h)?(?:\d+m)?[\d.]+(?:ns|µs|ms|s)\b|` +
	`(?m:^(?:goos|goarch|pkg|cpu): .*)|gonb_[0-9a-f]{8}|^\d{4}/\d\d/\d\d \d\d:\d\d:[\d.]+`)

var (
	quoted  = regexp.MustCompile(`"(?:[^"\\…]|\\.)*["…]`) // a view cuts a long value short
	numeral = regexp.MustCompile(`\b[0-9a-f]{9,15}\b`)
)

func values(text string) []string { return strings.Fields(noise.ReplaceAllString(text, " _ ")) }

// changed returns the first pair that differs and is not forgiven, or two equal strings.
func changed(was, is []string, forgiven func(was, is string) bool) (string, string) {
	for i := range max(len(was), len(is)) {
		if was, is := at(was, i), at(is, i); was != is && (forgiven == nil || !forgiven(was, is)) {
			return was, is
		}
	}
	return "", ""
}

// drawnChange compares two lines of a view, in which quoted text is the user's own.
func drawnChange(was, is string) (string, string) {
	split := func(line string) []string {
		return append(values(quoted.ReplaceAllString(line, ` "" `)), quoted.FindAllString(line, -1)...)
	}
	return changed(split(was), split(is), nil)
}

// printedChange compares two lines that a cell printed, in which an address may be a bare number.
func printedChange(was, is string) (string, string) {
	return changed(values(was), values(is), func(was, is string) bool {
		if numeral.ReplaceAllString(was, "_") != numeral.ReplaceAllString(is, "_") {
			return false
		}
		a, b := changed(numeral.FindAllString(was, -1), numeral.FindAllString(is, -1), areAddresses)
		return a == b
	})
}

// areAddresses is true of two numbers in the range of a 64-bit heap, whose base is random.
func areAddresses(a, b string) bool {
	base := 10
	if strings.ContainsAny(a+b, "abcdef") {
		base = 16
	}
	x, _ := strconv.ParseUint(a, base, 64) // zero if it is no number
	y, _ := strconv.ParseUint(b, base, 64)
	return min(x, y) >= 1<<32 && max(x, y) >= 1<<39 && max(x, y) < 1<<48
}
