package kernelext_test

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/kernelext"
)

func ExampleQuizCap() {
	quiz := printed(func() { kernelext.QuizCap[int](512, 512, 1, go126, amd64) })
	question, _, _ := strings.Cut(quiz, "step")
	fmt.Print(question) // in a notebook, the answer stays hidden until the reader has given one
	// Output:
	// Append 1 element to a []int of len 512, cap 512. What is its cap now?
	// simulated · Go 1.26 amd64 · on the heap · 8 B elements, no pointers
	//
	// cap 848
}

func ExampleQuizOutput() {
	quiz := printed(func() { kernelext.QuizOutput("s := []int{1, 2, 3}\nt := append(s[:1], 9)\nfmt.Println(s, t)") })
	_, answer, _ := strings.Cut(quiz, "It prints\n\n")
	fmt.Println(strings.Split(answer, "\n")[0])
	// Output: [1 9 3] [1 9]
}

func ExampleQuestion() {
	quiz := printed(
		func() { kernelext.QuizCap[int](4, 4, 1, kernelext.Question("Wie groß ist cap danach?"), go126, amd64) },
	)
	fmt.Println(strings.Split(quiz, "\n")[0])
	// Output: Wie groß ist cap danach?
}

func ExampleExplanation() {
	quiz := printed(func() {
		kernelext.QuizCap[int](4, 4, 1, kernelext.Explanation("Es war voll.\nDarum verdoppelt es sich."), go126, amd64)
	})
	answer, _, _ := strings.Cut(quiz, "step")
	fmt.Print(answer)
	// Output:
	// Append 1 element to a []int of len 4, cap 4. What is its cap now?
	// simulated · Go 1.26 amd64 · on the heap · 8 B elements, no pointers
	//
	// cap 8
	//
	// Es war voll.
	//
	// Darum verdoppelt es sich.
}
