package kernelext_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/slicelab/slicelab/kernelext"
	"github.com/slicelab/slicelab/sim"
)

// Without these, a helper answers for the running release and architecture.
var go126, amd64 = kernelext.Go("1.26"), kernelext.Arch("amd64")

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
