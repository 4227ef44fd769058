package kernelext

import (
	"strings"

	"github.com/slicelab/slicelab/internal/query"
	"github.com/slicelab/slicelab/sim"
)

func sliceQuery(op query.Op, elem query.Elem, length, capacity int) query.Query {
	return query.Query{Op: op, Elem: elem, Workload: sim.Workload{Len: int64(length), Cap: int64(capacity)}}
}

// Explain follows one append to a []T from the first guess to the final capacity.
func Explain[T any](oldLen, oldCap, add int, options ...Option) {
	q := sliceQuery(query.Explain, elemOf[T](), oldLen, oldCap)
	q.Add = int64(add)
	ask("Explain", q, options, targetOptions|elemOptions|placeOptions|stringOptions)
}

// Make shows the checks and the real cost of make([]T, length, capacity), or
// the panic that it would raise. It allocates no such slice.
func Make[T any](length, capacity int, options ...Option) {
	ask("Make", sliceQuery(query.Make, elemOf[T](), length, capacity), options, targetOptions|elemOptions)
}

// SizeClasses shows the allocator's size classes. Given [Elem], [Type] or
// [Bytes], it adds how many elements fit and where growth lands.
func SizeClasses(options ...Option) {
	ask("SizeClasses", query.Query{Op: query.Classes}, options, targetOptions|elemOptions)
}

// Layout shows the fields, offsets, padding and pointer words of T.
func Layout[T any](options ...Option) {
	ask("Layout", query.Query{Op: query.Layout, Elem: elemOf[T]()}, options, targetOptions|typeOptions)
}

// Conversions shows the capacity of []byte(s) and []rune(s) for each use of the result.
func Conversions(s string, options ...Option) {
	ask("Conversions", query.Query{Op: query.Convert, Text: strings.Clone(s)}, options, targetOptions)
}

// Waste draws a heat map of the unused share of a block, by element size and length.
func Waste(options ...Option) {
	ask("Waste", query.Query{Op: query.Waste}, options, targetOptions|pointerOption|gridOptions)
}

// Strategies compares ways to build a []T of each of the lengths, and names the
// starting capacity that allocates the fewest bytes.
func Strategies[T any](lengths []int, options ...Option) {
	q := query.Query{Op: query.Strategies, Elem: elemOf[T](), Lengths: wide(lengths)}
	ask("Strategies", q, options, targetOptions|elemOptions|batchOption|guessOption)
}
