package inspect

import "slices"

// span is the addresses from:to.
type span struct{ from, to uintptr }

func (s span) meets(other span) bool { return max(s.from, other.from) < min(s.to, other.to) }

// spanSet counts the spans that meet another, in logarithmic time.
type spanSet struct{ starts, ends []uintptr }

// newSpanSet holds spanOf(i) for each i below n.
func newSpanSet(n int, spanOf func(i int) span) spanSet {
	set := spanSet{make([]uintptr, 0, n), make([]uintptr, 0, n)}
	for i := range n {
		if s := spanOf(i); s.from < s.to {
			set.starts, set.ends = append(set.starts, s.from), append(set.ends, s.to)
		}
	}
	slices.Sort(set.starts)
	slices.Sort(set.ends)
	return set
}

func (set spanSet) meeting(s span) int {
	if s.from >= s.to {
		return 0
	}
	started, _ := slices.BinarySearch(set.starts, s.to)
	ended, _ := slices.BinarySearch(set.ends, s.from+1)
	return started - ended
}
