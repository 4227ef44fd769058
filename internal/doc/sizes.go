package doc

import (
	"math"
	"strconv"
)

// ShortSize writes bytes in the largest binary unit that fits, to two or three
// digits: "512 B", "1.5 KiB", "39 MiB". [Size] gives the exact count.
func ShortSize(bytes int64) string {
	if max(bytes, -bytes) < 1024 && bytes != math.MinInt64 {
		return Size(bytes)
	}
	n, unit := float64(bytes)/1024, 0
	for ; math.Round(math.Abs(n)) >= 1024; unit++ {
		n /= 1024
	}
	rounded := math.Round(n)
	if math.Abs(n) < 10 {
		rounded = math.Round(n*10) / 10
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64) + " " + "KMGTPE"[unit:unit+1] + "iB"
}
