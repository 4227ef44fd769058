package kernelext_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/slicelab/slicelab/kernelext"
	"github.com/slicelab/slicelab/sim"
)

// Without these, a helper answers for the running release and architecture.
var go126, amd64 = kernelext.Go("1.26"), kernelext.Arch("amd64")

func ExampleGrowth() {
	kernelext.Growth[*int](100, kernelext.Go("1.20", "1.21", "1.22"), kernelext.Arch("amd64"), kernelext.From(32, 32))
	// Output:
	// Growing a []*int from len 32, cap 32 to 100 elements
	// simulated · Go 1.20–1.22 amd64 · on the heap · 8 B elements with pointers
	//
	// on                  reallocations  allocated  copied  last cap  one make instead
	// Go 1.20–1.21 amd64              2    1,536 B   768 B       128             896 B
	// Go 1.22 amd64                   2    1,664 B   768 B       143             896 B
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
}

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
}

func ExampleSizeClasses() {
	table := printed(func() { kernelext.SizeClasses(kernelext.Bytes(24), go126, amd64) })
	lines := strings.SplitAfter(table, "\n")
	fmt.Print(strings.Join(lines[7:14], ""), lines[len(lines)-2])
	// Output:
	// class   bytes  span  objects  tail  worst     fits
	//     1       8    8K    1,024     0  87.5%        0
	//     2      16    8K      512     0  43.8%        0
	//     3      24    8K      341     8  29.2%      ▸ 1
	//     4      32    8K      256     0  21.9%        1
	//     5      48    8K      170    32  31.5%      ▸ 2
	//     6      64    8K      128     0  23.4%        2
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
	// Ways to build 4 slices of []int, of len 3 to 100 (median 12)
	// simulated · Go 1.26 amd64 · on the heap · 8 B elements, no pointers
	//
	// strategy                    allocations  allocated   copied
	// from nil                             21    2,592 B  1,280 B
	// from nil, in batches of 64            5    1,736 B    512 B
	// guessed cap 12                        8    3,264 B  1,440 B
	// best fixed cap 13                     7    1,968 B    728 B
	// exact make                            4    1,096 B      0 B
	//
	// Of all fixed starting capacities, make([]int, 0, 13) allocates the fewest bytes.
}

func ExampleInspect() {
	s := append(make([]int64, 0, 8), 2, 4, 6)
	anywhere(func() { kernelext.Inspect(s) })
	// Output:
	// A []int64 of len 3, cap 8
	// array A: [2 4 6 0 0 0 0 0]
	// s: len 3, cap 8, at A + 0
	// The header is 24 B, whatever the length.
}

func ExampleMemory() {
	s := []int32{1, 2, 3, 4}
	anywhere(func() { kernelext.Memory(kernelext.Named("s", s), kernelext.Named("head", s[:2])) })
	// Output:
	// Who shares what
	// array A: [1 2 3 4]
	// s: len 4, cap 4, at A + 0
	// head: len 2, cap 4, at A + 0
	// ! The next append to head would overwrite s[2].
	// Offsets count from the first element that a header reaches. A header does not tell where its allocation starts or ends.
}

func ExampleNamed() {
	text := "a世界"
	anywhere(func() { kernelext.Memory(kernelext.Named("text", text), kernelext.Named("cut", text[2:])) })
	// Output:
	// Who shares what
	// array A: [61 e4 b8 96 e7 95 8c]  a 世 界
	// text: len 7, at A + 0
	// cut: len 5, at A + 2
	// ! cut starts in the middle of the rune 世.
	// Offsets count from the first element that a header reaches. A header does not tell where its allocation starts or ends.
}

func ExampleEdit() {
	s := []int32{1, 2, 3, 4}[:2]
	anywhere(func() { s = kernelext.Edit(s, kernelext.MoveData(4), kernelext.SetLen(3), kernelext.SetCap(3)) })
	fmt.Println(s)
	// Output:
	// Editing the header of a []int32
	// array A: [1 2 3 4]
	// before: len 2, cap 4, at A + 0
	// after: len 3, cap 3, at A + 4
	// No element was copied or changed: only the header was.
	// [2 3 4]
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
	fmt.Print(verdict)
	// Output:
	// All 8,800 appends, over 22 element types, gave the capacity that the model predicts.
}

func ExampleTrace() {
	anywhere(func() {
		kernelext.Trace(`s := []int32{1, 2, 3}
t := append(s[:1], 9)
fmt.Println(s, t)`)
	})
	// Output:
	// Trace: 4 steps, 1 finding
	// ! overwrite, line 2 (step 2): This append had spare capacity, so it wrote over s[1], which is in the same array. Make the append copy: clip the slice first with s[:n:n], or clone it.
	// 1. main, after line 1: s := []int32{1, 2, 3}
	//      array A: [1 2 3]
	//      s: len 3, cap 3, at A + 0
	// 2. main, after line 2: t := append(s[:1], 9)
	//      array A: [1 9 3]
	//      t: len 2, cap 3, at A + 0
	// 3. main, after line 3: fmt.Println(s, t)
	// 4. main, ending at line 3: fmt.Println(s, t)
	// Output
	// [1 9 3] [1 9]
}

func ExampleCompiled() {
	anywhere(func() { kernelext.Compiled("s := make([]byte, len(os.Args))\nos.Stdout.Write(s)") })
	// Output:
	// What the compiler did
	// line  source                           escape analysis                             runtime calls
	//    1  s := make([]byte, len(os.Args))  make([]byte, len(os.Args)) does not escape  makeslice
	//    2  os.Stdout.Write(s)
	// A call is listed if it is in the line's code. It may not run: append calls growslice only when the slice is full.
}

func ExampleShow() {
	t, _ := sim.ParseTarget("1.17", "386")
	m, _ := t.Make(sim.Elem{Size: 4}, 0, 0)
	kernelext.Show(m)
	// Output:
	// make([]T, 0, 0)
	// simulated · Go 1.17 386 · on the heap · 4 B elements, no pointers
	//
	// check, in order                              result
	// len fits in an int                           passes
	// cap fits in an int                           passes
	// len is not negative                          passes
	// len × size is within the largest allocation  passes
	// cap is at least len                          passes
	// cap × size is within the largest allocation  passes
	//
	// Nothing is allocated: the array takes no bytes, and Data points at an address that all such slices share.
}

func ExampleSave() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	t, _ := sim.ParseTarget("1.26", "amd64")
	m, _ := t.Waste([]int64{8}, []int64{5}, false)
	kernelext.Save(m, filepath.Join(dir, "waste.csv"))
	saved, _ := os.ReadFile(filepath.Join(dir, "waste.csv"))
	fmt.Printf("%s", saved)
	// Output:
	// source,go,arch,pointers,size,len,cap,bytes,unused,share
	// simulated,1.26,amd64,false,8,5,8,64,24,0.375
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
}

func ExampleFromConstant() {
	kernelext.Growth[rune](8, kernelext.FromConstant("hi"), go126, amd64)
	// Output:
	// Growing a []rune from a string constant, at len 2, to 8 elements
	// simulated · Go 1.26 amd64 · on the heap · 4 B elements, no pointers
	//
	// []rune(s) of a constant gives len 2, cap 2 (an array of exactly its length). The totals count only the appends.
	//
	// 2 reallocations, 48 B allocated and 24 B copied, ending at cap 8. One make of 8 takes 32 B and copies nothing.
	//
	// You may see other numbers on Go 1.26 amd64, which has a 32 B stack buffer. Where the heap starts with caps [2 4 8], a slice that is only returned (not from make, and with its cap read on the way) gets [2 4 6 8].
	//
	// len  cap  rule    guess  asked  header  rounded to  block  waste
	//   3    4  double      4   16 B     0 B  class 2      16 B    0 B
	//   5    8  double      8   32 B     0 B  class 4      32 B    0 B
}
