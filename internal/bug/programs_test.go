package bug_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/trace"
)

var all = flag.Bool("all", false, "trace every test program, and not only the first bug and the first correct program of each check")

// In a test program, "// want: kind" marks each line that must get a finding. No other line may.
func TestPrograms(t *testing.T) {
	for _, c := range bug.Kinds {
		seen := map[string]bool{}
		for _, program := range testenv.Must(txtar.ParseFile("testdata/" + c.Name + ".txtar")).Files {
			class, _, _ := strings.Cut(program.Name, "/")
			if !seen[class] || *all {
				t.Run(c.Name+"/"+program.Name, func(t *testing.T) {
					t.Parallel()
					checkProgram(t, string(program.Data))
				})
			}
			seen[class] = true
		}
		if !seen["bug"] || !seen["fine"] {
			t.Errorf("%s needs programs under both bug/ and fine/", c.Name)
		}
	}
}

func checkProgram(t *testing.T, code string) {
	r, err := trace.Run(t.Context(), code, trace.Options{Timeout: 6 * trace.DefaultTimeout})
	if err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for i, line := range strings.Split(code, "\n") {
		if _, kind, marked := strings.Cut(line, "// want: "); marked {
			want = append(want, fmt.Sprint(i+1, " ", kind))
		}
	}
	for _, f := range r.Findings {
		if got = append(got, fmt.Sprint(f.Line, " ", f.Kind)); f.Message == "" || f.Cure == "" || strings.Contains(f.Message, "{") {
			t.Errorf("it is not put into words: %+v", f)
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("want %q\nfindings %+v\nnotes %+v\ncleared %v, untried %v", want, r.Findings, r.Notes, r.Cleared, r.Untried)
	}
	varies := slices.Contains(r.Gaps, "goroutines") || strings.Contains(code, "range map[")
	if r.Other != nil && !varies || r.Stopped != "" || r.Affected != nil {
		t.Errorf("plain: %+v\ntraced: %+v\nstopped: %q, affected lines: %v", r.Output, r.Other, r.Stopped, r.Affected)
	}
}
