package doc

import (
	"math"
	"strconv"
	"strings"
)

// Number writes n with commas between its thousands.
func Number[N int | int64](n N) string { return Grouped(strconv.FormatInt(int64(n), 10)) }

// Grouped puts commas between the thousands of a whole number.
func Grouped(digits string) string {
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Decimal writes v with commas, and rounds its fraction to leave that many significant digits.
// A very large or very small number gets an exponent.
func Decimal(v float64, digits int) string {
	if size := math.Abs(v); size >= 1e-4 && size < 1e15 {
		decimals := max(digits-1-int(math.Floor(math.Log10(size))), 0)
		whole, fraction, _ := strings.Cut(strconv.FormatFloat(v, 'f', decimals, 64), ".")
		return strings.TrimSuffix(Grouped(whole)+"."+strings.TrimRight(fraction, "0"), ".")
	}
	return strconv.FormatFloat(v, 'g', digits, 64)
}

// Nanoseconds is the unit of a time. Each value is written in the unit that suits it, as "1.5 ms".
const Nanoseconds = " ns"

// Quantity writes v to six significant digits, with its unit.
func Quantity(v float64, unit string) string {
	if unit == Nanoseconds {
		for _, larger := range []string{" µs", " ms", " s"} {
			if math.Abs(v) >= 1000 {
				v, unit = v/1000, larger
			}
		}
	}
	return Decimal(v, 6) + unit
}

// Size writes bytes as "1,024 B".
func Size(bytes int64) string { return Number(bytes) + " B" }

// Count writes n with a noun, in the plural unless n is 1.
func Count[N int | int64](n N, noun string) string {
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
		items = append(items[:first:first], Number(len(items)-first)+" more")
	}
	return List(items)
}
