package form

import (
	"fmt"
	"strings"
	"testing"
)

func TestCountsReadsThousandsAndLists(t *testing.T) {
	for text, want := range map[string]string{
		"1,500": "[1500]", "1, 500": "[1 500]", "12,345 7": "[12345 7]", "3, 1,500, 20,000,": "[3 1500 20000]",
		"3,5;1e3": "[3 5 1000]", "100,000": "[100000]", "1_000 0": "[1000 0]", "0,500": "[0 500]", "8,16,320": "[8 16 320]",
		"100,200": "one number or several", "5,1,000": "one number or several", "1 000": "one number or several",
		"3, few": "few: write a whole number", " , ": "write 1 to 200 numbers",
	} {
		var all []int64
		err := Counts("lengths", "lengths", &all).Set(text)
		if got := fmt.Sprint(all, err); !strings.Contains(got, want) || (err == nil) != (want[0] == '[') {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
