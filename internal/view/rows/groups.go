package rows

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// levels is the distinct values of a column: numbers in ascending order, and text as it first appears.
type levels struct {
	Column
	distinct []string
	per      int // how many neighbours share a place
}

func levelsOf(c Column) *levels {
	type level struct {
		cell  string
		value float64
	}
	all := xslices.Map(xslices.Distinct(c.Cells), func(cell string) level { return level{cell, parse(cell)} })
	if c.isNumeric() {
		slices.SortStableFunc(all, func(a, b level) int { return cmp.Compare(a.value, b.value) })
	}
	return &levels{c, xslices.Map(all, func(l level) string { return l.cell }), 1}
}

func (l *levels) places() int { return (len(l.distinct) + l.per - 1) / l.per }

// placeOfRows returns the place of each row's value.
func (l *levels) placeOfRows() []int {
	place := make(map[string]int, len(l.distinct))
	for i, cell := range l.distinct {
		place[cell] = i / l.per
	}
	return xslices.Map(l.Cells, func(cell string) int { return place[cell] })
}

func (l *levels) name(i int) string { return cmp.Or(doc.Cut(l.shown(l.distinct[i]), 60), "(empty)") }

// label names a place by the range of the values that it has.
func (l *levels) label(place int) string {
	first, last := place*l.per, min((place+1)*l.per, len(l.distinct))-1
	if first < last {
		return l.name(first) + " to " + l.name(last)
	}
	return l.name(first)
}

// labels names the first places, each by its first value and in a few columns.
func (l *levels) labels(most, columns int) []string {
	all := make([]string, min(l.places(), most))
	for place := range all {
		all[place] = doc.Cut(l.name(place*l.per), columns)
	}
	return all
}

// group sums up the rows that share a place in two columns.
type group struct {
	first, second int
	rows          int
	median        float64
	doc.Range
}

// isDrawable leaves room for an axis to run from the least value to the greatest without overflow.
func isDrawable(v float64) bool { return math.Abs(v) <= 1e300 }

// groupsOf returns the groups, in order of place. It passes over values that cannot be drawn.
func groupsOf(first, second *levels, values []float64) (all []group) {
	byPlace := map[[2]int][]float64{}
	firsts, seconds := first.placeOfRows(), second.placeOfRows()
	for row, v := range values {
		if place := [2]int{firsts[row], seconds[row]}; isDrawable(v) {
			byPlace[place] = append(byPlace[place], v)
		}
	}
	for place, same := range byPlace {
		slices.Sort(same)
		n := len(same)
		median := (same[(n-1)/2] + same[n/2]) / 2
		all = append(all, group{place[0], place[1], n, median, doc.Range{Low: same[0], High: same[n-1]}})
	}
	slices.SortFunc(all, func(a, b group) int { return cmp.Or(a.first-b.first, a.second-b.second) })
	return all
}

// tip is empty for a single row, whose value says it all.
func (g group) tip(unit string) string {
	if g.rows == 1 {
		return ""
	}
	return fmt.Sprintf("the median of %s, from %s to %s", count(g.rows, "row"), doc.Quantity(g.Low, unit),
		doc.Quantity(g.High, unit))
}
