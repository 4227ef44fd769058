package doc

import (
	"math"
	"testing"
)

func TestShortSize(t *testing.T) {
	for bytes, want := range map[int64]string{
		0: "0 B", 1023: "1,023 B", 1024: "1 KiB", 1536: "1.5 KiB", 10_200: "10 KiB", 73_728: "72 KiB",
		1<<20 - 1: "1 MiB", 40_900_000: "39 MiB", -3 << 30: "-3 GiB", math.MaxInt64: "8 EiB", math.MinInt64: "-8 EiB",
	} {
		if got := ShortSize(bytes); got != want {
			t.Errorf("%d is %s, want %s", bytes, got, want)
		}
	}
}
