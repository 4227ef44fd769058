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
	if !agree(fresh, func(items []T) int { return len(items) }) {
		return s.changeAtEnds(c, saved, fresh)
	}
	var savedLoose []T
	freshLoose := make([][]T, len(fresh))
	for i := range min(len(saved), len(fresh[0])) {
		items := column(fresh, i)
		if ch := s.compare(i, saved[i], items); ch != nil {
			return ch
		}
		if s.facts != nil && !agree(items, s.key) {
			savedLoose = append(savedLoose, saved[i])
			for run, item := range items {
				freshLoose[run] = append(freshLoose[run], item)
			}
		}
	}
	if i := min(len(saved), len(fresh[0])); len(saved) != len(fresh[0]) {
		return &change{was: s.showAt(saved, i), is: s.showAt(fresh[0], i)}
	}
	return s.lostFact(savedLoose, freshLoose)
}

func (s sequence[T]) changeAtEnds(c *comparer, saved []T, fresh [][]T) *change {
	fresh = slices.Clone(fresh)
	for _, fromEnd := range []bool{false, true} {
		for index := 0; every(fresh, func(items []T) bool { return len(items) > 0 }); index++ {
			items, rests := make([]T, len(fresh)), make([][]T, len(fresh))
			for run := range fresh {
				items[run], rests[run] = take(fresh[run], fromEnd)
			}
			if !agree(items, s.key) {
				break
			}
			if len(saved) == 0 {
				return &change{was: nothing, is: s.show(items[0])}
			}
			var item T
			if item, saved = take(saved, fromEnd); fromEnd {
				index = len(saved)
			}
			if ch := s.compare(index, item, items); ch != nil {
				return ch
			}
			fresh = rests
		}
	}
	c.aside += max(1, len(saved))
	return s.lostFact(saved, fresh)
}

func take[T any](items []T, fromEnd bool) (item T, rest []T) {
	if fromEnd {
		return items[len(items)-1], items[:len(items)-1]
	}
	return items[0], items[1:]
}

func (s sequence[T]) showAt(items []T, i int) string {
	if i < len(items) {
		return s.show(items[i])
	}
	return nothing
}

func column[T any](rows [][]T, i int) []T {
	return xslices.Map(rows, func(row []T) T { return row[i] })
}

func every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func agree[T any, K comparable](items []T, key func(T) K) bool {
	if len(items) < 2 {
		return true
	}
	first := key(items[0])
	return every(items[1:], func(item T) bool { return key(item) == first })
}
