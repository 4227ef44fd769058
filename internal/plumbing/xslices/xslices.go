// Package xslices holds the operations on slices that package slices lacks.
package xslices

// Map returns f of each item.
func Map[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

// GroupBy splits items by key, in order of first appearance.
func GroupBy[T any](items []T, key func(T) string) (groups [][]T) {
	index := map[string]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := index[k]; !seen {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// Distinct drops repeats, and keeps the order.
func Distinct(items []string) []string {
	return Map(GroupBy(items, func(s string) string { return s }), func(same []string) string { return same[0] })
}
