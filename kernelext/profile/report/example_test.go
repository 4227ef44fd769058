package report_test

import (
	"fmt"

	"github.com/slicelab/slicelab/kernelext/profile/report"
)

func ExampleSite_Lengths() {
	site := report.Site{Ladder: report.Ladder{Rungs: []report.Rung{{From: 4, Cap: 8, Ended: 4},
		{From: 8, Cap: 16, Ended: 2}}}}
	fmt.Println(site.Lengths())

	site.Ladder.Unread = report.Skips
	fmt.Println(site.Lengths() == nil)
	// Output:
	// [5 6 7 8 10 14]
	// true
}
