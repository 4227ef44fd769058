package doc

import (
	"slices"
	"testing"
)

func TestOnlyAnInt64GetsCommas(t *testing.T) {
	if got := Sprintf("line %d: %d B", 1200, int64(-8192)); got != "line 1200: -8,192 B" {
		t.Error(got)
	}
}

func TestOnlyTheFormatDividesARow(t *testing.T) {
	var table Table
	table.AddRowf("name | %s | %.1f%% of %d | 5%%", "a | %d", 12.5, int64(1000))
	if got := table.Rows[0].Cells; !slices.Equal(got, []string{"name", "a | %d", "12.5% of 1,000", "5%"}) {
		t.Errorf("%q", got)
	}
}
