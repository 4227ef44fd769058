package trace

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
)

var (
	all = flag.Bool("all", false,
		"trace every test program of every kind, and do not only judge what was recorded of it")
	rerecord = flag.Bool("record", false, "trace them, and record them anew")
)

const catalogue = "../../internal/bug/testdata"

// In a test program, "// want: kind" marks each line that must get a finding. No other line may.
// "// note: kind" marks a line that must get a note.
func TestKinds(t *testing.T) {
	for _, kind := range bug.Kinds {
		if _, err := os.Stat(filepath.Join("../../notebooks", kind.Lesson+".ipynb")); err != nil || kind.Summary == "" {
			t.Errorf("%s needs a summary and a lesson: %v", kind.Name, err)
		}
		recordings, classes := readRecordings(t, kind.Name), map[string]bool{}
		for _, file := range testenv.Must(txtar.ParseFile(filepath.Join(catalogue, kind.Name+".txtar"))).Files {
			class, _, _ := strings.Cut(file.Name, "/")
			classes[class] = true
			t.Run(kind.Name+"/"+file.Name, func(t *testing.T) {
				code := string(file.Data)
				recorded, known := recordings.of(code)
				if !known || *all || *rerecord {
					t.Parallel()
					var r Result
					recorded, r = traceProgram(t, code, kind.Flag)
					checkThatTracingChangedNothing(t, code, r)
					recordings.add(file.Name, recorded)
				}
				checkFindings(t, code, recorded.judge(t, code, nil))
				checkThatNamesDecideNothing(t, code, recorded)
			})
		}
		if !classes["bug"] || !classes["fine"] {
			t.Errorf("%s needs programs under both bug/ and fine/", kind.Name)
		}
	}
}

func traceProgram(t *testing.T, code, goFlag string) (recording, Result) {
	var c program.Config
	if goFlag != "" {
		c.BuildFlags = []string{"-" + goFlag}
	}
	p, err := program.Load(t.Context(), code, c)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	r, seen, cases, err := examine(t.Context(), p, Options{Timeout: 6 * DefaultTimeout})
	if err != nil {
		t.Fatal(err)
	}
	return record(p, code, seen, cases), r
}

func checkThatTracingChangedNothing(t *testing.T, code string, r Result) {
	varies := r.Goroutines != nil || strings.Contains(code, "range map[")
	if r.Other != nil && !varies || r.Stopped != "" || r.Affected != nil || r.Skipped == "build" {
		t.Errorf("plain: %+v\ntraced: %+v\nstopped: %q, affected lines: %v, skipped: %q",
			r.Output, r.Other, r.Stopped, r.Affected, r.Skipped)
	}
}

var placeholder = regexp.MustCompile(`\{(name|element|func|other|len|count)\}`)

func named(findings []Finding) (names []string) {
	for _, f := range findings {
		names = append(names, fmt.Sprint(f.Line, " ", f.Kind))
	}
	return slices.Sorted(slices.Values(names))
}

func checkFindings(t *testing.T, code string, r Result) {
	var want []string
	for i, line := range strings.Split(code, "\n") {
		if _, kind, marked := strings.Cut(line, "// want: "); marked {
			want = append(want, fmt.Sprint(i+1, " ", kind))
		}
		if _, kind, marked := strings.Cut(line, "// note: "); marked &&
			!slices.Contains(named(r.Notes), fmt.Sprint(i+1, " ", kind)) {
			t.Errorf("line %d has no note among %q", i+1, named(r.Notes))
		}
	}
	for _, f := range slices.Concat(r.Findings, r.Notes) {
		if f.Message == "" || f.Cure == "" || placeholder.MatchString(f.Message) {
			t.Errorf("it is not put into words: %+v", f)
		}
	}
	if slices.Sort(want); !slices.Equal(named(r.Findings), want) {
		t.Errorf("want %q\nfindings %q, notes %q, cleared %v, untried %v",
			want, named(r.Findings), named(r.Notes), r.Cleared, r.Untried)
	}
}

func checkThatNamesDecideNothing(t *testing.T, code string, recorded recording) {
	renamed := func(format string) Result {
		return recorded.judge(t, code, func(number int) string { return fmt.Sprintf(format, number) })
	}
	missing := func(from, in []string) []string {
		return slices.DeleteFunc(from, func(name string) bool { return slices.Contains(in, name) })
	}
	foreign, hinting := renamed("ж%d"), renamed("sortOutPadViewPrintPrevInPlace%d")
	if lost := missing(named(recorded.judge(t, code, nil).Findings), named(foreign.Findings)); len(lost) > 0 {
		t.Errorf("without English names, %q are lost", lost)
	}
	if lost := missing(named(foreign.Findings), named(slices.Concat(hinting.Findings, hinting.Notes))); len(lost) > 0 {
		t.Errorf("names that hint at an intent silence %q", lost)
	}
	if gained := missing(named(hinting.Findings), named(foreign.Findings)); len(gained) > 0 &&
		len(foreign.Findings) == 0 {
		t.Errorf("names that hint at an intent accuse %q", gained)
	}
	if alike := renamed("accountsOutliersBuffersPaddleLogical%d"); !slices.Equal(named(alike.Findings),
		named(foreign.Findings)) {
		t.Errorf("names that only start like hints give %q, and others %q",
			named(alike.Findings), named(foreign.Findings))
	}
}
