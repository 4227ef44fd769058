package kernelext_test

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/kernelext"
)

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
	head := s[:2]
	anywhere(func() { kernelext.Memory(s, head, s[2:]) })
	// Output:
	// Who shares what
	// array A: [1 2 3 4]
	// s: len 4, cap 4, at A + 0
	// head: len 2, cap 4, at A + 0
	// s[2:]: len 2, cap 2, at A + 8
	// ! The next append to head would overwrite s[2] and s[2:][0].
}

func ExampleMemory_split() {
	line := "ab,cd"
	parts := strings.Split(line, ",")
	parts[1] = strings.Clone(parts[1])
	anywhere(func() { kernelext.Memory[any](line, parts) })
	// Output:
	// Who shares what
	// array A: [61 62 2c 63 64]  a b , c d
	// array B: ["ab" "cd"]
	// array C: [63 64]  c d
	// line: len 5, at A + 0
	// parts: len 2, cap 2, at B + 0
	// parts[0]: len 2, at A + 0
	// parts[1]: len 2, at C + 0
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

func ExampleCompiled() {
	anywhere(func() { kernelext.Compiled("s := make([]byte, len(os.Args))\nos.Stdout.Write(s)") })
	// Output:
	// What the compiler did
	// line  source                           escape analysis                             runtime calls
	//    1  s := make([]byte, len(os.Args))  make([]byte, len(os.Args)) does not escape  makeslice
	//    2  os.Stdout.Write(s)
	// A call is listed if it is in the line's code. It may not run: append calls growslice only when the slice is full.
}
