package doc

import (
	"strconv"
	"strings"
)

// Number writes n with commas between its thousands.
func Number(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Size writes bytes as "1,024 B".
func Size(bytes int64) string { return Number(bytes) + " B" }

// Count writes n with a noun, in the plural unless n is 1.
func Count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// List joins items as "a, b and c".
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// ShortList is a [List] of the first items and a count of the rest, unless that is only one.
func ShortList(items []string, first int) string {
	if len(items) > first+1 {
		items = append(items[:first:first], Number(int64(len(items)-first))+" more")
	}
	return List(items)
}
