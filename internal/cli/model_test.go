package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

func TestCommandsOfTheModel(t *testing.T) {
	t.Chdir(t.TempDir())
	here := report.Place{File: "parse.go", Line: 42}
	site := report.Site{
		Place:  here,
		Via:    report.Append,
		Elem:   sim.Elem{Size: 8, Pointers: true, Name: "ast.Node"},
		Lines:  []report.Line{{Place: here}},
		Ladder: report.Ladder{Rungs: []report.Rung{{From: 2, Cap: 4, Ended: 10}}},
	}
	testenv.WriteFile(
		t,
		"p.json",
		string(
			testenv.Must(
				json.Marshal(
					report.Report{
						Source: sim.Measured,
						Target: sim.Target{Go: 24, Arch: "386"},
						Sites:  []report.Site{site},
					},
				),
			),
		),
	)
	testenv.WriteFile(t, "n.txt", "\uFEFF3\r\n10\r\n1,000\r\n")
	testenv.WriteFile(t, "empty.txt", "")
	for line, want := range map[string]string{
		"growth --via Buffer -n 100 --format json":   `"rule":"always double"`,
		"growth --via all -n 9 --format csv":         ",strings.Builder,1,false,heap,8,8,",
		"explain --via builder --grow 100 --go 1.23": "Grow(100) on a strings.Builder of len 0, cap 0: cap 112",
		"roundup 264 --go 1.17":                      "index 33 holds class 19",
		"strategies 3,10,1000":                       "3 slices of []int, of len 3 to 1,000 (median 10)",
		"strategies '[3, 10, 1e3]' --place Returned": "escapes only by return",
		"strategies --from n.txt":                    "3 slices of []int, of len 3 to 1,000 (median 10)",
		"strategies --from p.json --site parse.go:42": "10 slices of []ast.Node, of len 3 to 4 (median 3.5)\n" +
			"simulated · Go 1.24 386",
		"strategies --from p.json":                  "The lengths are estimates",
		"strategies":                                "give either lengths",
		"strategies 10,100":                         "one length or several",
		"strategies 3 x":                            `"x" as a length`,
		"strategies --from empty.txt":               "0 lengths",
		"strategies --from p.json --site gone.go:1": "no site at",
		"strategies --from p.json --arch amd64":     "give --type too",
		"growth --via buffer --type int":            "must be byte",
		"growth --via bucket":                       "use append, buffer or builder",
		"growth --grow 5":                           "only a buffer or a builder",
		"roundup lots":                              "whole number",
	} {
		if stdout, stderr, status := slicelab(line); !strings.Contains(stdout+stderr, want) ||
			strings.Count(stderr, "\n") != status {
			t.Errorf("%s: status %d, no %q in:\n%.600s%s", line, status, want, stdout, stderr)
		}
	}
}
