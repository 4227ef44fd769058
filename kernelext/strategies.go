package kernelext

import (
	"errors"

	"github.com/slicelab/slicelab/internal/view/strategies"
)

// Strategies compares ways to build a []T of each of the lengths, and names the
// starting capacity that allocates the fewest bytes. [Stack] and [Returned] say
// where the slices live.
func Strategies[T any](lengths []int, options ...Option) {
	q := strategies.Request{Element: elementOf[T](), Lengths: wide(lengths)}
	c := newCall().configure("Strategies", options, partsOf(&q, (*batch)(&q.Batch))...)
	c.send(requestOrAnswer(q, q.Policies, strategies.Answer))
}

// Guess is the starting capacity that [Strategies] tries. The default is the median length.
func Guess(capacity int) Option {
	if capacity == 0 {
		check(errors.New("a guess of 0 is the strategy from nil, which is always shown"))
	}
	return option("Guess", func(q *strategies.Request) { q.Guess = int64(capacity) })
}
