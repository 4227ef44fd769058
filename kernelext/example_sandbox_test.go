package kernelext_test

import "github.com/slicelab/slicelab/kernelext"

func ExampleSandbox() {
	kernelext.Sandbox(`
		s := []int{1, 2, 3, 4}
		t := s[1:3]
		t = append(t, 9)
		fmt.Println(s)`, go126, amd64, kernelext.Try("With a third index", "s := []int{1, 2, 3, 4}\n"+
		"t := append(s[1:3:3], 9)"))
	// Output:
	// Sandbox: 4 steps
	// simulated · Go 1.26 amd64
	//
	// 1. after line 1: s := []int{1, 2, 3, 4}
	//      array A: [1 2 3 4]
	//      s: len 4, cap 4, at A + 0
	// 2. after line 2: t := s[1:3]
	//      t: len 2, cap 3, at A + 8
	// 3. after line 3: t = append(t, 9)
	//      append had room, and stayed in array A: len 3, cap 3.
	//      array A: [1 2 3 9]
	//      t: len 3, cap 3, at A + 8
	// 4. after line 4: fmt.Println(s)
	//
	// Output
	//
	// [1 2 3 9]
	//
	// ! Line 3: append wrote 9 over s[3], which was 4.
}
