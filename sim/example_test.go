package sim_test

import (
	"fmt"

	"github.com/slicelab/slicelab/sim"
)

func ExampleTarget_Append() {
	t, _ := sim.ParseTarget("1.22", "amd64")
	g, _ := t.Append(sim.Elem{Size: 8, Pointers: true}, 64, 64, 1)
	fmt.Println(g.Rule, g.Guess, g.Asked, g.Header, g.Bytes, g.Cap)
	// Output: double 128 1024 8 1152 143
}

func ExampleTarget_Make() {
	t, _ := sim.ParseTarget("1.26", "amd64")
	m, _ := t.Make(sim.Elem{Size: 8}, 0, 100)
	_, err := t.Make(sim.Elem{Size: 8}, 5, 2)
	fmt.Println(m.Bytes, err)
	// Output: 896 runtime error: makeslice: cap out of range
}

func ExampleTarget_Growth() {
	t, _ := sim.ParseTarget("1.26", "amd64")
	g, _ := t.Growth(sim.Elem{Size: 8}, sim.Workload{N: 8, Place: sim.Returned})
	for _, s := range g.Steps {
		fmt.Print(s.Cap, ";")
	}
	// Output: 1;2;3;4;8;
}
