package kernelext_test

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/kernelext"
)

func ExampleMake() {
	kernelext.Make[int](5, 2, go126, amd64)
	// Output:
	// make([]int, 5, 2)
	// simulated · Go 1.26 amd64 · on the heap · 8 B elements, no pointers
	//
	// check, in order                              result
	// len fits in an int                           passes
	// cap fits in an int                           passes
	// len is not negative                          passes
	// len × size is within the largest allocation  passes
	// cap is at least len                          fails
	//
	// ! panic: runtime error: makeslice: cap out of range
	//
	// The largest allocation on amd64 is 281,474,976,710,656 B. Where bad arguments are constants, the compiler may reject the call first.
	//
	// in Go 1.26  what happens
	// makeslice   panics at the check that cap is at least len
	//
	// source file       has
	// runtime/slice.go  makeslice  https://github.com/golang/go/blob/go1.26.0/src/runtime/slice.go
}

func ExampleSizeClasses() {
	table := printed(func() { kernelext.SizeClasses(kernelext.Bytes(24), go126, amd64) })
	lines := strings.SplitAfter(table, "\n")
	fmt.Print(strings.Join(lines[7:14], ""), lines[len(lines)-2])
	// Output:
	// class   bytes  span  objects  tail  worst     fits  waste
	//     1       8    8K    1,024     0  87.5%        0      –
	//     2      16    8K      512     0  43.8%        0      –
	//     3      24    8K      341     8  29.2%      ▸ 1      0
	//     4      32    8K      256     0  21.9%        1      8
	//     5      48    8K      170    32  31.5%      ▸ 2      0
	//     6      64    8K      128     0  23.4%        2     16
	// Above 32,768 B there are no classes: a request is rounded up to whole pages of 8,192 B. The growth goes on to 6 pages (cap 2,048), 9 pages (cap 3,072), 12 pages (cap 4,096) and 16 pages (cap 5,461).
}

func ExampleLayout() {
	kernelext.Layout[any](kernelext.Type("struct{int32; atomic.Int64}"), go126, kernelext.Arch("386"))
	// Output:
	// The layout of struct{int32; atomic.Int64}
	// simulated · Go 1.26 386 · 16 B elements, no pointers
	//
	// offset  size  field      type   pointer words
	//      0   4 B  int32      int32              0
	//      4   4 B  (padding)                     0
	//      8   8 B  Int64.v    int64              0
	//
	// 16 B, aligned to 8 B, with 4 B of padding and 0 pointer words.
}

func ExampleConversions() {
	kernelext.Conversions("hello", kernelext.Go("1.21", "1.22"), amd64)
	// Output:
	// The capacity of a converted string
	// simulated · Go 1.21–1.22 amd64
	//
	// conversion  the result                 len  cap  its array                         on
	// []byte(s)   escapes                      5    8  heap block: 5 B → class 1, 8 B    Go 1.21–1.22 amd64
	// []byte(s)   stays local, is written      5   32  stack buffer                      Go 1.21–1.22 amd64
	// []byte(s)   stays local, is only read    5   32  stack buffer                      Go 1.21 amd64
	// []byte(s)   stays local, is only read    5    5  the string's own bytes            Go 1.22 amd64
	// []byte(s)   comes from a constant        5    5  an array of exactly its length    Go 1.21–1.22 amd64
	// []rune(s)   escapes                      5    6  heap block: 20 B → class 3, 24 B  Go 1.21–1.22 amd64
	// []rune(s)   stays local, is written      5   32  stack buffer                      Go 1.21–1.22 amd64
	// []rune(s)   stays local, is only read    5   32  stack buffer                      Go 1.21–1.22 amd64
	// []rune(s)   comes from a constant        5    5  an array of exactly its length    Go 1.21–1.22 amd64
}

func ExampleWaste() {
	kernelext.Waste(kernelext.Sizes(8, 24), kernelext.Lengths(64, 65), go126, amd64)
	// Output:
	// The unused share of a slice's block, after appending from nil
	// simulated · Go 1.26 amd64 · on the heap · no pointers
	//
	// Over these 4 cases the mean is 24.6%. The worst is 49.2%: 65 elements of 8 B in a block of 1,024 B.
}

func ExampleStrategies() {
	kernelext.Strategies[int]([]int{3, 10, 12, 100}, go126, amd64)
	// Output:
	// Ways to build 4 slices of []int, of len 3 to 100 (median 11)
	// simulated · Go 1.26 amd64 · on the heap · 8 B elements, no pointers
	//
	// strategy                    allocations  allocated   copied
	// from nil                             21    2,592 B  1,280 B
	// from nil, in batches of 64            5    1,736 B    512 B
	// guessed cap 11                        9    3,200 B  1,408 B
	// best fixed cap 13                     7    1,968 B    728 B
	// exact make                            4    1,096 B      0 B
	//
	// Of all fixed starting capacities, make([]int, 0, 13) allocates the fewest bytes: 1,968 B, against 2,592 B from nil.
}

func ExampleSlices() {
	anywhere(func() { kernelext.Slices[int32](5, 6, 2) })
	// Output:
	// Package slices, on a []int32 of len 5, cap 6
	// call                  len  cap  why, by the model
	// Grow(s, 2)              5   12  a new array, as by append: the old cap is under 256, so double the cap (guess 12); 48 B → class 5, 48 B holds 12
	// Clone(s)                5    6  a new array for just the length: 20 B → class 3, 24 B
	// Concat(s, 2 more)       7    8  a new array for just the length: 28 B → class 4, 32 B
	// Insert(s, 0, 2 more)    7   12  a new array, as by append: the old cap is under 256, so double the cap (guess 12); 48 B → class 5, 48 B holds 12
	// Clip(s)                 5    5  the same array as s: nothing is allocated
}

func ExampleVerify() {
	_, verdict, _ := strings.Cut(printed(kernelext.Verify), "\n\n")
	verdict, _, _ = strings.Cut(verdict, "\nThe ") // how many blocks were allocated depends on the machine
	fmt.Print(verdict)
	// Output:
	// All 8,800 appends, over 22 element types, gave the capacity that the model predicts.
	//
	// So did all 3,000 calls of Write and Grow on a bytes.Buffer or a strings.Builder.
}

func ExampleRoundUp() {
	kernelext.RoundUp(1024, kernelext.Pointers(), kernelext.Go("1.24"), amd64)
	// Output:
	// 1,024 B rounds up to 1,144 B
	// simulated · Go 1.24 amd64 · with pointers
	//
	// in Go 1.24        what happens
	// roundupsize       1,024 B + 8 B of header = 1,032 B is looked up at (1,032 − 1,024) / 128, rounded up: index 1
	// size_to_class128  index 1 holds class 33
	// class_to_size     class 33 is 1,152 B
	// roundupsize       takes the header off again, and returns 1,144 B
	//
	// source file             has
	// runtime/msize.go        roundupsize                         https://github.com/golang/go/blob/go1.24.0/src/runtime/msize.go
	// runtime/sizeclasses.go  size_to_class128 and class_to_size  https://github.com/golang/go/blob/go1.24.0/src/runtime/sizeclasses.go
}

func ExampleStrategies_returned() {
	kernelext.Strategies[int]([]int{1, 2, 2, 3, 3, 3, 4, 4, 4, 4}, kernelext.Returned(), go126, amd64)
	// Output:
	// Ways to build 10 slices of []int, of len 1 to 4 (median 3)
	// simulated · Go 1.26 amd64 · escapes only by return · 8 B elements, no pointers
	//
	// strategy                    allocations  allocated  copied
	// from nil                             10      240 B   240 B
	// from nil, in batches of 64           10      240 B     0 B
	// guessed cap 3                        14      432 B    96 B
	// best fixed cap 0                     10      240 B   240 B
	// exact make                           10      240 B     0 B
	//
	// Of all fixed starting capacities, none beats the 240 B of starting from nil.
	//
	// For a slice that is stored or printed as it grows, nil loses: it allocates 448 B, and make([]int, 0, 4) only 320 B.
}
