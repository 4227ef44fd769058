package kernelext_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext"
)

func ExampleBench() {
	ints := func(n int) []int { return make([]int, n) }
	shown := printed(func() {
		r := kernelext.Bench([]int{1000},
			kernelext.Case("make", ints),
			kernelext.CaseOn("clone", ints, slices.Clone),
			kernelext.CaseWith("delete", ints, func(s []int) []int { return slices.Delete(s, 0, 1) }))
		kernelext.Claim("Deleting allocates nothing.", r.Row("delete", 1000).Allocs == 0)
	})
	for line := range strings.Lines(shown) {
		if strings.Contains(line, "different result") || strings.HasPrefix(line, "✓") {
			fmt.Print(line)
		}
	}
	// Output:
	// ! delete and make return different results at n = 1,000, so they may not do the same work.
	// ✓ Deleting allocates nothing.
}

func ExampleClaim() {
	defer func() { fmt.Println(recover()) }() // in a notebook, the cell fails
	kernelext.Claim("Growing by 3 bytes gives cap 3.", cap(slices.Grow([]byte(nil), 3)) == 3)
	// Output:
	// ✗ Growing by 3 bytes gives cap 3.
	// This claim does not hold.
	// the claim "Growing by 3 bytes gives cap 3." does not hold
}
