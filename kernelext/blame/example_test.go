package blame_test

import (
	"context"
	"fmt"
	"log"

	"github.com/slicelab/slicelab/kernelext/blame"
)

func ExampleRun() {
	result, err := blame.Run(context.Background(), blame.Options{Dir: "testdata/median"})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range result.Findings {
		fmt.Printf("%s:%d %s fails %s\n%s\n", f.File, f.Line, f.Kind, f.Tests[0].Name, f.Cured)
	}
	// Output:
	// median.go:7 in-place fails TestMedianKeepsTheOrder
	// xs = slices.Clone(xs)
	// slices.Sort(xs)
}
