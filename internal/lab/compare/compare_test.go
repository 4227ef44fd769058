package compare_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/lab/compare"
	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/plumbing/packed"
	"github.com/slicelab/slicelab/internal/testenv"
)

type object = map[string]any

const then, now = "Go 1.25 arm64", "Go 1.26 amd64"

func printed(format string, args ...any) []object {
	return []object{{"output_type": "stream", "name": "stdout", "text": fmt.Sprintf(format, args...)}}
}

// drawn is a view's output. With no data, it is as the first release saved it.
func drawn(host, text, data string, fields ...string) []object {
	metadata := object{outputmeta.HostKey: host}
	if data != "" {
		metadata[outputmeta.ResultKey] = testenv.Must(
			packed.Encode(outputmeta.Result{
				Picture: "view",
				Data:    []byte(data),
				Fields:  fields,
				Noise: outputmeta.Noise{
					Addresses: []string{"data"},
					Varies:    []string{"took", "block.offset"},
					Wording:   []string{"message"},
				},
			}),
		)
	}
	return []object{{"output_type": "display_data", "metadata": metadata, "data": object{"text/plain": text}}}
}

func notebookOf(version string, cells ...[]object) *notebook.Notebook {
	all := []object{}
	for _, outputs := range cells {
		all = append(all, object{"cell_type": "code", "source": "%%\nf()", "outputs": outputs})
	}
	return testenv.Must(notebook.Parse(testenv.Must(json.Marshal(object{"nbformat": 4, "cells": all,
		"metadata": object{"language_info": object{"version": version}}}))))
}

// check checks a notebook of one cell, which gives what run returns each time.
func check(saved []object, run func() []object) compare.Report {
	return testenv.Must(
		compare.Check(
			notebookOf("go1.25.3", saved),
			func(nb *notebook.Notebook, _ int) (*notebook.Notebook, []time.Duration, error) {
				var cells [][]object
				for range nb.Cells {
					cells = append(cells, run())
				}
				return notebookOf("go1.26.8", cells...), make([]time.Duration, len(cells)), nil
			},
		),
	)
}

// wantChange fails unless the report holds change, or holds nothing if that is empty.
func wantChange(t *testing.T, r compare.Report, change string, of ...any) {
	t.Helper()
	if got := strings.Join(r.Changes, "\n"); !strings.Contains(got, change) || change == "" && got != "" {
		t.Errorf("%q: got %q, want %q", of, got, change)
	}
}

func TestSteadyText(t *testing.T) {
	const bench = "goos: linux\ngoarch: %s\npkg: gonb_%s\nBenchmarkX%s\t%8d\t%10s ns/op\t%8d B/op\t%8d allocs/op\n" +
		"--- PASS: TestX (%s)"
	benchNow := fmt.Sprintf(bench, "amd64", "0123abcd", "-2", 1000000000, "0.25", 357625, 3, "0.00s")
	const trace = "panic: %s\n\ngoroutine 1 [running]:\nmain.f(%s)\n\t/tmp/gonb_0123abcd/main.go:15 +0x%[2]s\n" +
		"exit status 2"
	for _, c := range []struct{ saved, fresh, change string }{
		{"allocated 42746713336", "allocated 43164385596664", "cell 1 (f()), saved with Go 1.25: " +
			"42746713336 became 43164385596664"},
		{"cap 0x10000", "cap 0x100000", "0x10000 became 0x100000"},
		{"[1s]", "[3h0m0s]", "1s became 3h0m0s"},
		{"[a b]", "[a  b]", "spacing"},
		{"a b", "a b ", "spacing"},
		{"-5", "5", "-5 became 5"},
		{"one", "one\ntwo", "(nothing) became two"},
		{"a\nb", "b\na", "a became b"},
		{"a\n\nb", "a\nb", "became"},
		{"2020/01/02 03:04:05 born", "2021/01/02 03:04:05 born", "became 2021/01/02 03:04:05"},
		{"12 ns/op", "13 ns/op", "12 became 13"},
		{"Go 1.17", "Go 1.26", "Go 1.17 became"},
		{"go1.25.3 arm64: Go 1.25", "go1.26.8 " + runtime.GOARCH + ": Go 1.26", ""},
		{"100%", " 10%\r100%", ""},
		{"In this run: cap 8", "In this run: cap 6", "8 became 6"},
		{fmt.Sprintf(bench, "arm64", "ffff0000", "", 100, "1234.5", 357624, 3, "0.01s"), benchNow, ""},
		{fmt.Sprintf(bench, "arm64", "ffff0000", "-16", 100, "1234.5", 350000, 3, "0.01s"), benchNow, "350000 B/op became"},
		{fmt.Sprintf(bench, "arm64", "ffff0000", "-16", 100, "1234.5", 357625, 4, "0.01s"), benchNow, "4 allocs/op became"},
		{fmt.Sprintf(trace, "index 3", "f0"), fmt.Sprintf(trace, "index 3", "e8"), ""},
		{fmt.Sprintf(trace, "index 3", "f0"), fmt.Sprintf(trace, "index 4", "f0"), "3 became 4"},
	} {
		r := check(printed("%s", c.saved), func() []object { return printed("%s", c.fresh) })
		if wantChange(t, r, c.change, c.saved, c.fresh); c.change == "" && r.Runs != 1 {
			t.Errorf("%q took %d runs", c.fresh, r.Runs)
		}
	}
}

func TestTimeOfTheRun(t *testing.T) {
	past := time.Date(2020, 3, 4, 5, 6, 7, 8, time.UTC)
	for _, layout := range []string{"2006/01/02 15:04:05", "2006/01/02 15:04:05.000000", time.RFC3339, time.RFC3339Nano, time.RFC1123, time.RFC1123Z, time.RFC822,
		time.RFC850, time.ANSIC, time.UnixDate, time.Kitchen, time.StampMilli, time.DateOnly, time.TimeOnly, "January 2, 2006", "2006-01-02 15:04:05.999 -0700 MST"} {
		at := func(moment time.Time) []object { return printed("at %s cap 8", moment.Format(layout)) }
		wantChange(t, check(at(past), func() []object { return at(time.Now()) }), "", layout)
		wantChange(t, check(at(past), func() []object { return at(past.Add(50*time.Hour + time.Minute)) }), "became",
			layout)
	}
	for was, is := range map[string]string{"GET": "PUT", "2048": "2026", "-12": "-13"} {
		const log = "2006/01/02 15:04:05 "
		wantChange(t,
			check(printed("%s", past.Format(log)+was),
				func() []object { return printed("%s", time.Now().Format(log)+is) }),
			was+" became "+is)
	}
	tokyo, later := time.FixedZone("", 9*3600), time.Now()
	wantChange(t, check(printed("%s %d", past.Format(time.RFC3339), past.Unix()), func() []object {
		later = later.Add(time.Second) // as a real run takes
		return printed("%s %d", later.In(tokyo).Format(time.RFC3339), later.Unix())
	}), "")
}

// Each program has some noise, and one result that a saved run may have had otherwise.
func TestNoiseHidesOnlyItself(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	took := func() time.Duration { return time.Duration(rng.ExpFloat64() * 1e6) }
	shuffled := func(items ...string) []string {
		rng.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		return items
	}
	for name, program := range map[string]func(result int) []object{
		"beside a time": func(n int) []object { return printed("cap %d took %v", n, took()) },
		"in one word": func(n int) []object {
			return printed("&{%d %d}\n{\"p\":\"%#x\",\"n\":%[2]d}", rng.Int64(), n, rng.Int64())
		},
		"padded":            func(n int) []object { return printed("%-12v|%10v [%9v] %d", took(), took(), took(), n) },
		"spaces in a slice": func(n int) []object { return printed("%v %v", took(), make([]string, n)) },
		"a column that moves": func(n int) []object {
			first := took().String()
			return printed("%-*s cap\n%s %d", len([]rune(first)), "t", first, n)
		},
		"a coin": func(n int) []object { return printed("%t %d", rng.IntN(2) == 0, n) },
		"many coins": func(n int) []object {
			return printed("%s %d", strings.Join(strings.Split(fmt.Sprintf("%060b", rng.Uint64()>>4), ""), " "), n)
		},
		"shuffled words": func(n int) []object { return printed("%v", shuffled("a", "b", "c", fmt.Sprint(n))) },
		"shuffled dates": func(n int) []object { return printed("%v", shuffled("2020-01-01", fmt.Sprint("2020-01-0", n), "x")) },
		"shuffled, timed lines": func(n int) []object {
			return printed("%s", strings.Join(shuffled(fmt.Sprint("a 1 ", took()), fmt.Sprint("b ", n, " ", took()), fmt.Sprint("c 3 ", took())), "\n"))
		},
		"values that swap keys": func(n int) []object {
			return printed("%s", strings.Join(shuffled(fmt.Sprint("a ", n), fmt.Sprint("b ", 14-n), "c 1"), "\n"))
		},
		"more or fewer lines": func(n int) []object { return printed("start\n%scap %d", strings.Repeat("retry\n", rng.IntN(4)), n) },
		"jitter in B/op":      func(n int) []object { return printed("%d B/op", n*10000+rng.IntN(9)) },
		"shuffled data": func(n int) []object {
			steps := shuffled(`{"key":"a","cap":1}`, fmt.Sprintf(`{"key":"b","cap":%d}`, n), fmt.Sprintf(`{"key":"c","cap":%d,"moved":true}`, 14-n))
			return drawn(now, "", `{"steps":[`+strings.Join(steps, ",")+`]}`)
		},
		"data of varying length": func(n int) []object {
			return drawn(now, "", fmt.Sprintf(`{"steps":[%s{"cap":%d}],"output":"%v"}`, strings.Repeat(`{"swap":1},`, rng.IntN(4)), n, took()))
		},
		"views from goroutines": func(n int) []object {
			order := shuffled("1", "2", fmt.Sprint(n))
			return slices.Concat(drawn(now, "cap "+order[0], order[0]), drawn(now, "cap "+order[1], order[1]), drawn(now, "cap "+order[2], order[2]))
		},
	} {
		t.Run(name, func(t *testing.T) {
			for range 4 {
				saved := program(8)
				wantChange(t, check(saved, func() []object { return program(8) }), "", saved)
				wantChange(t, check(saved, func() []object { return program(6) }), "became", saved)
			}
		})
	}
}

func TestACellThatCountsItsRunsIsNoEvidence(t *testing.T) {
	r := testenv.Must(
		compare.Check(
			notebookOf("", printed("7")),
			func(nb *notebook.Notebook, _ int) (*notebook.Notebook, []time.Duration, error) {
				var cells [][]object
				for i := range nb.Cells {
					cells = append(cells, printed("%d", i+1))
				}
				return notebookOf("", cells...), make([]time.Duration, len(cells)), nil
			},
		),
	)
	wantChange(t, r, "7 became 1")
}

func TestViews(t *testing.T) {
	const old = "Append: cap 848\nsimulated · Go 1.25 arm64 · on the heap\n\nData  0xc000012345\nblock  6,784 B\n" +
		"\nOutput\n\n[a b]"
	const data = `{"cap":848,"bytes":6784,"place":"heap"}`
	reworded := strings.NewReplacer("1.25 arm64", "1.26 amd64", "0xc000012345", " 0x5c07a0", "block  6,784 B", "A new line.\nIt takes 6,784 B").
		Replace(old)
	edited := func(a, b string) []object { return drawn(then, strings.Replace(old, a, b, 1), "") }
	for name, c := range map[string]struct {
		saved, fresh []object
		change       string
	}{
		"reworded":             {drawn(now, "cap 8", `{"cap":8,"message":"a"}`), drawn(now, "room for 8", `{"cap":8,"message":"b"}`), ""},
		"changed":              {drawn(now, "", `{"s":[{"cap":8}]}`), drawn(now, "", `{"s":[{"cap":6}]}`), "8 became 6 at view.s[0].cap"},
		"text edited":          {drawn(now, "cap 1,024", `848`), drawn(now, "cap 848", `848`), "1,024 became 848"},
		"known noise":          {drawn(now, "1 ms", `{"data":"{0x5c07a0 1}","took":1}`), drawn(now, "2 ms", `{"data":"{0x6d0000 1}","took":2}`), ""},
		"an aside":             {drawn(now, "a\nIn this run: 1 gap.", `1`), drawn(now, "a\nIn this run: 2 gaps.", `1`), ""},
		"noise under a parent": {drawn(now, "", `{"block":{"offset":1},"offset":1}`), drawn(now, "", `{"block":{"offset":2},"offset":3}`), "1 became 3"},
		"quoted":               {drawn(now, "", `{"data":"\"0x10\""}`), drawn(now, "", `{"data":"\"0x20\""}`), "0x10 became 0x20"},
		"nil":                  {drawn(now, "", `{"data":"0x0"}`), drawn(now, "", `{"data":"0x5c07a0"}`), "became"},
		"new field":            {drawn(now, "", `{"a":1}`, "a"), drawn(now, "", `{"a":1,"b":2}`, "a", "b"), ""},
		"was empty":            {drawn(now, "", `{"a":1}`, "a", "b"), drawn(now, "", `{"a":1,"b":2}`, "a", "b", "c"), "(nothing) became 2"},
		"other machine":        {drawn(then, "a", `{"go":"1.25","arch":"arm64","cap":8}`), drawn(now, "b", `{"go":"1.26","arch":"amd64","cap":8}`), ""},
		"other rules":          {drawn(then, "cap 8 "+then, `{"rule":1}`), drawn(now, "cap 8 "+now, `{"rule":2}`), ""},
		"gone":                 {drawn(now, "", `1`), nil, "became (nothing)"},

		"no data":                {drawn(then, old, ""), drawn(now, reworded, data), ""},
		"no data, title":         {edited("848", "1,024"), drawn(now, reworded, data), "1,024 became 848"},
		"no data, a word":        {edited("heap", "stack"), drawn(now, reworded, data), "stack became heap"},
		"no data, reworded":      {edited("6,784", "8,192"), drawn(now, reworded, data), "8,192 became"},
		"no data, a new column":  {drawn(then, "Classes\n1 8 16\n2 16 8", ""), drawn(now, "Classes\n1 8 0 16\n2 16 0 8", "1"), ""},
		"no data, a changed row": {drawn(then, "Classes\n1 8 8\n2 16 8", ""), drawn(now, "Classes\n1 8 0 16\n2 16 0 8", "1"), "8 became"},
		"no data, its output":    {edited("[a b]", "[a  b]"), drawn(now, reworded, data), "spacing"},
	} {
		wantChange(t, check(c.saved, func() []object { return c.fresh }), c.change, name)
	}
}

func TestWhatIsSetAsideIsCounted(t *testing.T) {
	runs := 0
	r := check(printed("0 a 0"), func() []object { runs++; return printed("%d a %[1]d", runs) })
	if r.Values != 2 || r.Cells != 1 || r.Runs != 2 {
		t.Errorf("%+v", r)
	}
}

func FuzzText(f *testing.F) {
	f.Add("[a  b] 12 B/op\n1798595957 03:04PM", "x\r\b\"", "Go 1.26\n\n")
	f.Fuzz(func(t *testing.T, saved, a, b string) {
		for _, out := range []func(text, data string) []object{
			func(text, _ string) []object { return printed("%s", text) },
			func(text, data string) []object { return drawn(now, text, data) },
		} {
			check(out(saved, ""), func() []object { a, b = b, a; return out(a, "1") })
			wantChange(t, check(out(saved, ""), func() []object { return out(saved, "1") }), "", saved)
		}
	})
}
