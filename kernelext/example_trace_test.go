package kernelext_test

import (
	"github.com/slicelab/slicelab/kernelext"
)

func ExampleTrace() {
	anywhere(func() {
		kernelext.Trace(`s := []int32{1, 2, 3}
t := append(s[:1], 9)
fmt.Println(s, t)`)
	})
	// Output:
	// Trace: 4 steps, 1 finding
	// ! overwrite, line 2 (step 2): This append had spare capacity, so it wrote over s[1], which is in the same array. Make the append copy: clip the slice first with s[:n:n], or clone it.
	// line 2
	// - t := append(s[:1], 9)
	// + t := append(s[:1:1], 9)
	// as written: [1 9 3] [1 9]
	// as fixed:   [1 2 3] [1 9]
	// The program ran 3 times: plain, traced, and once to try fixes.
	// 1. main, after line 1: s := []int32{1, 2, 3}
	//      array A: [1 2 3]
	//        A is in a heap block of 16 B that small values share
	//      s: len 3, cap 3, at A + 0
	// 2. main, after line 2: t := append(s[:1], 9)
	//      array A: [1 9 3]
	//      t: len 2, cap 3, at A + 0
	// 3. main, after line 3: fmt.Println(s, t)
	// 4. main, ending at line 3: fmt.Println(s, t)
	// Output
	// [1 9 3] [1 9]
}
