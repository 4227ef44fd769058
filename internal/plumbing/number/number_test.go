package number

import (
	"errors"
	"math"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]int64{
		"1000": 1000, "  +1_000\t": 1000, "-1,000": -1000, "12,345,678": 12345678, "1E3": 1000, "2.50e+1": 25, "010": 10, "0e99": 0,
		"9.223372036854775807e18": math.MaxInt64,
	} {
		if got, err := Parse(text); got != want || err != nil {
			t.Errorf("%q is %d, %v", text, got, err)
		}
	}
	for want, texts := range map[error][]string{
		errSyntax: {"", "-", "1.5", "1,5", "1234,567", "1__0", "_1", "1_0,000", "0x10", "e3", "1.e3", "1e-3", "1e100", "1 000", "--1"},
		errRange:  {"1.25e1", "1e19", "9223372036854775808"},
	} {
		for _, text := range texts {
			if _, err := Parse(text); !errors.Is(err, want) {
				t.Errorf("%q: %v, want %v", text, err, want)
			}
		}
	}
}
