package kernelext_test

import (
	"github.com/slicelab/slicelab/kernelext"
	"github.com/slicelab/slicelab/sim"
)

func ExamplePolicies() {
	kernelext.Growth[int64](5, kernelext.Policies("1.5x", "rust"), kernelext.Go("1.26"), kernelext.Arch("amd64"))
	// Output:
	// Growing a []int64 to 5 elements
	// simulated · policy 1.5x, with the size classes of Go 1.26 amd64; Rust Vec (1.95) · on the heap · 8 B elements, no pointers
	//
	// policy           allocations  allocated  copied  average unused  last cap
	// policy 1.5x                5      128 B    80 B            6.2%         6
	// Rust Vec (1.95)            2       96 B    32 B           37.5%         8
	//
	// Average unused is the share of the capacity that holds no element, over all the appends.
	//
	// The bytes of another language's list are what it asks for: cap × the element's size. Its own allocator may round them up, or grow a block in place with no copy.
	//
	// policy 1.5x
	//
	// len  cap  rule  guess  asked  header  rounded to  block  waste
	//   1    1  1.5x      1    8 B     0 B  class 1       8 B    0 B
	//   2    2  1.5x      2   16 B     0 B  class 2      16 B    0 B
	//   3    3  1.5x      3   24 B     0 B  class 3      24 B    0 B
	//   4    4  1.5x      4   32 B     0 B  class 4      32 B    0 B
	//   5    6  1.5x      6   48 B     0 B  class 5      48 B    0 B
	//
	// Rust Vec (1.95)
	//
	// len  cap  rule  guess  asked  header  rounded to   block  waste
	//   1    4  rust      4   32 B     0 B  not rounded   32 B    0 B
	//   5    8  rust      8   64 B     0 B  not rounded   64 B    0 B
}

func ExamplePolicy() {
	hundredMore := kernelext.Policy("100 more", func(_, need int64) int64 { return need + 100 })
	kernelext.Explain[int64](10, 10, 1, hundredMore, kernelext.Go("1.26"), kernelext.Arch("amd64"))
	// Output:
	// Append 1 to a []int64 of len 10, cap 10: cap 112
	// simulated · your policy 100 more, with the size classes of Go 1.26 amd64 · on the heap · 8 B elements, no pointers
	//
	// step           value  why
	// length needed     11  10 + 1
	// first guess      111  what your function returns
	// bytes asked    888 B  111 × 8 B
	// malloc header    0 B  none: the elements hold no pointers
	// block          896 B  class 31 is the smallest size class that holds 888 B
	// cap              112  what fits: 896 B / 8 B
	// copied          80 B  10 old elements
	// unused         808 B  101 spare elements
}

func ExampleShow_slice() {
	queue := sim.Target{Go: 26, Arch: "amd64"}.NewSlice(sim.Elem{Size: 8, Name: "int"})
	queue.Append(1000)
	queue.Cut(990, queue.Len)
	kernelext.Show(queue)
	// Output:
	// A []int over 2 operations
	// simulated · Go 1.26 amd64 · on the heap · 8 B elements, no pointers
	//
	// 1 allocation, 8,192 B allocated and 0 B copied.
	//
	// It ends at len 10 and cap 34, and keeps 8,192 B alive. The most that it kept alive was 8,192 B.
	//
	// That is far more than its cap: a cut or a clip frees no part of the backing array. Clone would.
}
