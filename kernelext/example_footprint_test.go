package kernelext_test

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/kernelext"
)

func ExampleFootprint() {
	names := make([]string, 100)
	for i := range names {
		names[i] = strings.Repeat("x", 64<<10)[:7]
	}
	for line := range strings.Lines(printed(func() { kernelext.Footprint(names) })) {
		if strings.HasPrefix(line, "!") {
			fmt.Print(line)
		}
	}
	// Output:
	// ! names[*] uses 700 B, cut from blocks of 6.3 MiB in all that stay alive whole. To free about 6.2 MiB, clone the piece with strings.Clone.
}
