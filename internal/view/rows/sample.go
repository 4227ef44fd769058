package rows

import (
	"math"

	"github.com/slicelab/slicelab/internal/doc"
)

// A page holds its rows up to four times: to show, to download, to draw again and for check.
// These limits keep an output under 1 MB.
const (
	pageBytes   = 160_000
	longestCell = 300 // columns
	stillRows   = 40  // what a page without scripts shows
)

// sample returns the rows that a page has room for: those at both ends, and an even spread of the rest.
func (d Data) sample() Data {
	size := 0
	for _, c := range d.Columns {
		for _, cell := range c.Cells {
			size += min(len(cell), 2*longestCell) + 2
		}
	}
	var kept []int
	for i := range d.len() {
		// Every tenth row could be of one series alone. Steps of the golden ratio follow no period.
		_, place := math.Modf(float64(i) * math.Phi)
		if isAtEnd := min(i, d.len()-1-i) < stillRows/2; isAtEnd || place*float64(size) < pageBytes {
			kept = append(kept, i)
		}
	}
	sample := Data{Type: d.Type, Total: d.Total, Cut: d.Cut}
	for _, c := range d.Columns {
		cells := make([]string, len(kept))
		for i, row := range kept {
			if cells[i] = c.Cells[row]; len(cells[i]) > longestCell {
				cells[i] = doc.Cut(cells[i], longestCell)
				sample.Cut = sample.Cut || cells[i] != c.Cells[row]
			}
		}
		sample.Columns = append(sample.Columns, Column{c.Name, c.Kinds, cells})
	}
	return sample
}
