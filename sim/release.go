package sim

import (
	"fmt"
	"strconv"
	"strings"
)

// Release is the minor number of a Go 1 release: 26 for Go 1.26.
type Release int

// ParseRelease reads a release as people write it: "1.21", "Go 1.21",
// "go1.21.5" or "1.22rc1".
func ParseRelease(s string) (Release, error) {
	text := strings.ToLower(strings.TrimSpace(s))
	for _, prefix := range []string{"golang", "go", "v"} {
		text = strings.TrimSpace(strings.TrimPrefix(text, prefix))
	}
	text, isGo1 := strings.CutPrefix(text, "1.")
	digits, suffix := cutDigits(text)
	minor, err := strconv.ParseInt(digits, 10, 16)
	if !isGo1 || err != nil || !isPatchSuffix(suffix) {
		return 0, fmt.Errorf("unknown Go release %q: use %v to %v, or a later one", s, Oldest, Newest)
	}
	return Release(minor), Release(minor).check()
}

func cutDigits(s string) (digits, rest string) {
	rest = strings.TrimLeft(s, "0123456789")
	return s[:len(s)-len(rest)], rest
}

func isPatchSuffix(s string) bool {
	for _, mark := range []string{".", "rc", "beta"} {
		if number, ok := strings.CutPrefix(s, mark); ok {
			digits, rest := cutDigits(number)
			return digits != "" && rest == ""
		}
	}
	return s == ""
}

func (r Release) check() error {
	if r < Oldest {
		return fmt.Errorf("the release Go %v is too old to model: use %v to %v, or a later one", r, Oldest, Newest)
	}
	return nil
}

// String returns the release as "1.26".
func (r Release) String() string { return "1." + strconv.Itoa(int(r)) }

// MarshalText writes the release as "1.26".
func (r Release) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads what [ParseRelease] reads.
func (r *Release) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRelease(string(text))
	return err
}
