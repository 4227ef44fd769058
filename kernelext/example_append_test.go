package kernelext_test

import (
	"github.com/slicelab/slicelab/kernelext"
)

func ExampleGrowth() {
	kernelext.Growth[*int](100, kernelext.Go("1.20", "1.21", "1.22"), kernelext.Arch("amd64"), kernelext.From(32, 32))
	// Output:
	// Growing a []*int from len 32, cap 32 to 100 elements
	// simulated · Go 1.20–1.22 amd64 · on the heap · 8 B elements with pointers
	//
	// on                  reallocations  allocated  copied  last cap  one make instead
	// Go 1.20–1.21 amd64              2    1,792 B   768 B       128             896 B
	// Go 1.22 amd64                   2    1,920 B   768 B       143             896 B
	//
	// The bytes allocated include the starting array: 256 B.
	//
	// Go 1.20–1.21 amd64
	//
	// len  cap  rule    guess    asked  header  rounded to    block  waste
	//  33   64  double     64    512 B     0 B  class 26      512 B    0 B
	//  65  128  double    128  1,024 B     0 B  class 32    1,024 B    0 B
	//
	// Go 1.22 amd64
	//
	// len  cap  rule    guess    asked  header  rounded to    block  waste
	//  33   64  double     64    512 B     0 B  class 26      512 B    0 B
	//  65  143  double    128  1,024 B     8 B  class 33    1,152 B    0 B
}

func ExampleGrowth_stack() {
	kernelext.Growth[int](9, kernelext.Stack(), go126, amd64)
	// Output:
	// Growing a []int to 9 elements
	// simulated · Go 1.26 amd64 · never escapes · 8 B elements, no pointers
	//
	// 2 reallocations, 192 B allocated and 96 B copied, ending at cap 16. One make of 9 takes 80 B and copies nothing.
	//
	// len  cap  rule          guess  asked  header  rounded to     block  waste
	//   1    4  stack buffer      4    0 B     0 B  no heap block    0 B    0 B
	//   5    8  double            8   64 B     0 B  class 6         64 B    0 B
	//   9   16  double           16  128 B     0 B  class 10       128 B    0 B
}

func ExampleExplain() {
	kernelext.Explain[*int](64, 64, 1, go126, amd64)
	// Output:
	// Append 1 to a []*int of len 64, cap 64: cap 143
	// simulated · Go 1.26 amd64 · on the heap · 8 B elements with pointers
	//
	// step             value  why
	// length needed       65  64 + 1
	// first guess        128  the old cap is under 256, so double the cap
	// bytes asked    1,024 B  128 × 8 B
	// malloc header      8 B  it holds pointers and is over 512 B
	// block          1,152 B  class 33 is the smallest size class that holds 1,032 B
	// cap                143  what fits: 1,144 B / 8 B
	// copied           512 B  64 old elements
	// unused           624 B  78 spare elements
	//
	// in Go 1.26          what happens
	// growslice           is called because len 65 does not fit in cap 64
	// nextslicecap        the old cap is under 256, so double the cap: 128
	// growslice           takes its branch for elements of one word: 128 × 8 = 1,024 B
	// roundupsize         1,024 B + 8 B of header = 1,032 B is looked up at (1,032 − 1,024) / 128, rounded up: index 1
	// SizeToSizeClass128  index 1 holds class 33 (older releases call this table size_to_class128)
	// SizeClassToSize     class 33 is 1,152 B (older releases call this table class_to_size)
	// roundupsize         takes the header off again, and returns 1,144 B
	// growslice           turns that into elements: 1,144 B / 8 = cap 143
	// mallocgc            hands out the block of 1,152 B
	//
	// source file                         has
	// runtime/slice.go                    growslice and nextslicecap              https://github.com/golang/go/blob/go1.26.0/src/runtime/slice.go
	// runtime/msize.go                    roundupsize                             https://github.com/golang/go/blob/go1.26.0/src/runtime/msize.go
	// internal/runtime/gc/sizeclasses.go  SizeToSizeClass128 and SizeClassToSize  https://github.com/golang/go/blob/go1.26.0/src/internal/runtime/gc/sizeclasses.go
	// runtime/malloc.go                   mallocgc                                https://github.com/golang/go/blob/go1.26.0/src/runtime/malloc.go
}

func ExampleExplain_stackDiffers() {
	kernelext.Explain[any](0, 0, 1, kernelext.Type("int32"), go126, amd64)
	// Output:
	// Append 1 to a []int32 of len 0, cap 0: cap 2
	// simulated · Go 1.26 amd64 · on the heap · 4 B elements, no pointers
	//
	// step           value  why
	// length needed      1  0 + 1
	// first guess        1  twice the old cap 0 is not enough, so take the length needed
	// bytes asked      4 B  1 × 4 B
	// malloc header    0 B  none: the elements hold no pointers
	// block            8 B  class 1 is the smallest size class that holds 4 B; arrays this small are packed into shared 16 B blocks
	// cap                2  what fits: 8 B / 4 B
	// copied           0 B  0 old elements
	// unused           4 B  1 spare element
	//
	// You may see another number. Cap 2 is for the heap; with the 32 B stack buffer of Go 1.26, a slice that never escapes gets cap 8.
	//
	// in Go 1.26        what happens
	// growslice         is called because len 1 does not fit in cap 0
	// nextslicecap      twice the old cap 0 is not enough, so take the length needed: 1
	// growslice         takes its branch for a size that is a power of two, which shifts: 1 << 2 = 4 B
	// roundupsize       4 B is looked up at 4 / 8, rounded up: index 1
	// SizeToSizeClass8  index 1 holds class 1 (older releases call this table size_to_class8)
	// SizeClassToSize   class 1 is 8 B (older releases call this table class_to_size)
	// growslice         turns that into elements: 8 B >> 2 = cap 2
	// mallocgc          hands out 8 B; a request under 16 B with no pointers shares a block with others
	//
	// source file                         has
	// runtime/slice.go                    growslice and nextslicecap            https://github.com/golang/go/blob/go1.26.0/src/runtime/slice.go
	// runtime/msize.go                    roundupsize                           https://github.com/golang/go/blob/go1.26.0/src/runtime/msize.go
	// internal/runtime/gc/sizeclasses.go  SizeToSizeClass8 and SizeClassToSize  https://github.com/golang/go/blob/go1.26.0/src/internal/runtime/gc/sizeclasses.go
	// runtime/malloc.go                   mallocgc                              https://github.com/golang/go/blob/go1.26.0/src/runtime/malloc.go
}

func ExampleFromString() {
	kernelext.Explain[byte](0, 0, 4, kernelext.FromString("hello"), go126, amd64)
	// Output:
	// Append 4 to a []byte of len 5, cap 8: cap 16
	// simulated · Go 1.26 amd64 · on the heap · 1 B elements, no pointers
	//
	// step           value  why
	// old cap            8  []byte(s) of a variable gives len 5, cap 8 (heap block: 5 B → class 1, 8 B)
	// length needed      9  5 + 4
	// first guess       16  the old cap is under 256, so double the cap
	// bytes asked     16 B  16 × 1 B
	// malloc header    0 B  none: the elements hold no pointers
	// block           16 B  class 2 is the smallest size class that holds 16 B
	// cap               16  what fits: 16 B / 1 B
	// copied           5 B  5 old elements
	// unused           7 B  7 spare elements
	//
	// You may see another number. Cap 16 is for the heap; with the stack buffer for conversions of Go 1.26, a slice that never escapes gets cap 32.
	//
	// in Go 1.26        what happens
	// growslice         is called because len 9 does not fit in cap 8
	// nextslicecap      the old cap is under 256, so double the cap: 16
	// growslice         takes its branch for elements of 1 B: 16 × 1 = 16 B
	// roundupsize       16 B is looked up at 16 / 8, rounded up: index 2
	// SizeToSizeClass8  index 2 holds class 2 (older releases call this table size_to_class8)
	// SizeClassToSize   class 2 is 16 B (older releases call this table class_to_size)
	// growslice         turns that into elements: 16 B / 1 = cap 16
	// mallocgc          hands out the block of 16 B
	//
	// source file                         has
	// runtime/slice.go                    growslice and nextslicecap            https://github.com/golang/go/blob/go1.26.0/src/runtime/slice.go
	// runtime/msize.go                    roundupsize                           https://github.com/golang/go/blob/go1.26.0/src/runtime/msize.go
	// internal/runtime/gc/sizeclasses.go  SizeToSizeClass8 and SizeClassToSize  https://github.com/golang/go/blob/go1.26.0/src/internal/runtime/gc/sizeclasses.go
	// runtime/malloc.go                   mallocgc                              https://github.com/golang/go/blob/go1.26.0/src/runtime/malloc.go
}

func ExampleFromConstant() {
	kernelext.Growth[rune](8, kernelext.FromConstant("hi"), go126, amd64)
	// Output:
	// Growing a []rune from a string constant, at len 2, to 8 elements
	// simulated · Go 1.26 amd64 · on the heap · 4 B elements, no pointers
	//
	// []rune(s) of a constant gives len 2, cap 2 (an array of exactly its length).
	//
	// 2 reallocations, 56 B allocated and 24 B copied, ending at cap 8. One make of 8 takes 32 B and copies nothing.
	//
	// The bytes allocated include the starting array: 8 B.
	//
	// A slice that stays off the heap can start in a 32 B stack buffer.
	//
	// first caps     on the heap  never escapes  escapes only by return, not from make, cap read
	// Go 1.26 amd64  [2 4 8]      the same       [2 4 6 8]
	//
	// len  cap  rule    guess  asked  header  rounded to  block  waste
	//   3    4  double      4   16 B     0 B  class 2      16 B    0 B
	//   5    8  double      8   32 B     0 B  class 4      32 B    0 B
}

func ExampleVia() {
	kernelext.Growth[byte](200, kernelext.Via("buffer"), kernelext.Go("1.18", "1.19"), amd64)
	// Output:
	// Growing a bytes.Buffer to 200 elements
	// simulated · Go 1.18–1.19 amd64 · on the heap · 1 B elements, no pointers
	//
	// on             reallocations  allocated  copied  last cap  one make instead
	// Go 1.18 amd64              3      496 B   193 B       259             208 B
	// Go 1.19 amd64              3      448 B   192 B       256             208 B
	//
	// Go 1.18 amd64
	//
	// len  cap  rule          guess  asked  header  rounded to  block  waste
	//   1   64  small start      64   64 B     0 B  class 6      64 B    0 B
	//  65  129  twice plus n    129  129 B     0 B  class 11    144 B   15 B
	// 130  259  twice plus n    259  259 B     0 B  class 19    288 B   29 B
	//
	// Go 1.19 amd64
	//
	// len  cap  rule           guess  asked  header  rounded to  block  waste
	//   1   64  small start       64   64 B     0 B  class 6      64 B    0 B
	//  65  128  always double    128  128 B     0 B  class 10    128 B    0 B
	// 129  256  always double    256  256 B     0 B  class 18    256 B    0 B
}

func ExampleGrow() {
	kernelext.Growth[byte](200, kernelext.Via("builder"), kernelext.Grow(100), go126, amd64)
	// Output:
	// Growing a strings.Builder to 200 elements, after Grow(100)
	// simulated · Go 1.26 amd64 · on the heap · 1 B elements, no pointers
	//
	// 2 reallocations, 336 B allocated and 112 B copied, ending at cap 224. One make of 200 takes 208 B and copies nothing.
	//
	// len   cap  rule          guess  asked  header  rounded to  block  waste
	// Grow  112  twice plus n    100  100 B     0 B  class 9     112 B    0 B
	// 113   224  double          224  224 B     0 B  class 16    224 B    0 B
}
