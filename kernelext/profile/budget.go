package profile

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Budget is how much a program may grow: by Bytes, plus Percent of what it took before.
type Budget struct {
	Bytes   int64
	Percent float64
}

var budgetUnits = map[string]float64{"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 1 << 10, "mib": 1 << 20,
	"gib": 1 << 30}

// ParseBudget reads one such as "5%", "4096" or "1.5 MiB".
func ParseBudget(text string) (*Budget, error) {
	lower := strings.ToLower(strings.TrimSpace(text))
	digits := strings.TrimRight(lower, "%bgikm ")
	unit := strings.TrimSpace(lower[len(digits):])
	switch n, err := strconv.ParseFloat(digits, 64); {
	case err != nil || n < 0:
	case unit == "%" && n < 1e9:
		return &Budget{Percent: n}, nil
	case budgetUnits[unit] > 0 && n*budgetUnits[unit] < 1e18:
		return &Budget{Bytes: int64(n * budgetUnits[unit])}, nil
	}
	return nil, fmt.Errorf("the budget %q is neither a share, such as 5%%, nor a size, such as 4096 or 1.5MiB", text)
}

// hold notes in a comparison whether it keeps to the budget, which may be nil.
func (b *Budget) hold(c *report.Comparison) {
	if b != nil {
		c.Budget = new(b.Bytes + int64(b.Percent/100*float64(c.Before.Bytes)))
		c.OverBudget = c.After.Bytes-c.Before.Bytes > max(*c.Budget, c.Noise)
	}
}
