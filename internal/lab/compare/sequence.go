package compare

import (
	"slices"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// sequence is how to compare lists of one kind of item.
type sequence[T any] struct {
	key     func(T) string // is equal for items that agree
	show    func(T) string
	compare func(index int, saved T, fresh []T) *change
	facts   func(T, tally) // counts what holds of an item wherever it stands; it may be nil
}

// change compares lists place by place. Where their lengths vary, that is possible
// only at the two ends. What varies may be the order alone, so the items that the
// fresh runs disagree on must still hold the same facts.
func (s sequence[T]) change(c *comparer, saved []T, fresh [][]T) *change {
	lengths := xslices.Map(fresh, func(items []T) int { return len(items) })
	shortest := slices.Min(lengths)
	sameLength := shortest == slices.Max(lengths)
	// The first head and the last tail items have a place. The others are compared only by their facts.
	head, tail := 0, 0
	for head < shortest && (sameLength || agree(column(fresh, head), s.key)) {
		head++
	}
	for head+tail < shortest && agree(column(fresh, -1-tail), s.key) {
		tail++
	}
	var loose []int
	for i := range head + tail {
		if i >= len(saved) {
			return &change{was: nothing, is: s.show(fresh[0][i])}
		}
		place := i
		if i >= head {
			place = head - 1 - i
		}
		items, index := column(fresh, place), (place+len(saved))%len(saved)
		if ch := s.compare(index, saved[index], items); ch != nil {
			return ch
		}
		if !agree(items, s.key) {
			loose = append(loose, i)
		}
	}
	if !sameLength {
		c.aside += max(1, len(saved)-head-tail)
	} else if len(saved) > head {
		return &change{was: s.show(saved[head]), is: nothing}
	}
	if s.facts == nil {
		return nil
	}
	factsOf := func(items []T) tally {
		all := tally{}
		varying := xslices.Map(loose, func(i int) T { return items[i] })
		for _, item := range append(varying, items[head:len(items)-tail]...) {
			s.facts(item, all)
		}
		return all
	}
	return lostFact(factsOf(saved), xslices.Map(fresh, factsOf))
}

// column returns item i of each row. A negative i counts from the row's end.
func column[T any](rows [][]T, i int) []T {
	return xslices.Map(rows, func(row []T) T { return row[(i+len(row))%len(row)] })
}

func every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func agree[T any, K comparable](items []T, key func(T) K) bool {
	return len(slices.Compact(xslices.Map(items, key))) < 2
}
