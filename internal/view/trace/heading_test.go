package trace

import (
	"testing"

	"github.com/slicelab/slicelab/kernelext/trace"
)

func TestHeadingSaysFirstWhatWasNotExamined(t *testing.T) {
	const none = "; 0 steps, no finding in what was examined"
	for want, r := range map[string]trace.Result{
		"0 steps, 0 findings":                         {Gaps: []string{"steps"}},
		"the program crashed" + none:                  {Output: trace.Output{Panic: "panic: x", Exit: 2}},
		"the program was stopped" + none:              {Stopped: "it ran too long"},
		"the program ended with exit status 1" + none: {Output: trace.Output{Exit: 1}},
		"3 goroutines not followed" + none:            {Gaps: []string{"goroutines"}, UnfollowedGoroutines: 3},
		"goroutines were not followed" + none:         {Gaps: []string{"goroutines"}},
		"not all of the module was followed" + none:   {UnfollowedCode: []string{"shop/cart"}},
		"1 line not judged" + none:                    {Untried: []int{4}},
		"the test failed; 0 steps, 1 finding": {Test: true,
			Output: trace.Output{Exit: 1}, Findings: []trace.Finding{{}}},
	} {
		if got := heading(Report{Result: r}); got != "Trace: "+want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
