package trace_test

import (
	"slices"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/trace"
)

func TestCompile(t *testing.T) {
	c := testenv.Must(trace.Compile(t.Context(),
		"n := len(os.Args)\ns := make([]int, n)\ns = append(s, 1)\nfmt.Println(s)\nlocal := make([]int, 4)\n"+
			"local[n] = 1"))
	made, grown, local := c.Lines[1], c.Lines[2], c.Lines[4]
	if !slices.Contains(made.Calls, "makeslice") || !slices.Contains(made.Verdicts, "make([]int, n) escapes to heap") ||
		!slices.Contains(grown.Calls, "growslice") || len(grown.Assembly) == 0 ||
		local.Calls != nil || !slices.Contains(local.Verdicts, "make([]int, 4) does not escape") {
		t.Errorf("%+v\n%+v\n%+v", made, grown, local)
	}
}
