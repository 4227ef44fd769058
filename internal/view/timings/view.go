package timings

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/kernelext/bench"
)

var problems = map[string]string{
	bench.Differs: "%s and %[3]s return different results%[2]s, so they may not do the same work.",
	bench.Failed:  "%s panicked%s, and was timed no further: %s",
	bench.TooSlow: "%s is too slow for the time limit%s: %s. TimeLimit raises the limit.",
}

func (r Result) document(look view.Look) (doc.Doc, error) {
	names := xslices.Distinct(xslices.Map(r.Rows, caseOf))
	d := doc.Doc{Title: "Timings of " + cmp.Or(doc.ShortList(names, 5), "no case"), Label: r.label()}
	plot := cmp.Or(string(look.Metric), "time")
	if !slices.Contains(r.plots(), plot) {
		return d, fmt.Errorf("unknown plot %q: use one of %q", plot, r.plots())
	}
	for _, warning := range r.Warnings {
		d.Alert("%s", warning)
	}
	for _, p := range r.Problems {
		d.Alert(problems[p.Kind], p.Case, r.at(p.N), doc.Cut(p.Detail, 300))
	}
	if len(r.Rows) == 0 {
		return d, nil
	}
	if chart := r.chart(plot); chart != nil {
		d.Add(doc.Block{Chart: chart})
	} else {
		d.Say("These timings have no %s to plot.", plot)
	}
	d.Record("case", "n", "ns", "low", "high", "bytes", "allocs")
	t := d.Table("n", "case", "time per call", "95% interval", "bytes", "allocations")
	t.Numbers = []bool{true, false, true, true, true, true}
	for _, row := range r.Rows {
		d.Record(row.Case, row.N, row.Ns, row.Low, row.High, row.Bytes, row.Allocs)
		t.AddRow(doc.Number(row.N), row.Case, duration(row.Ns),
			duration(row.Low)+" to "+duration(row.High), count(row.Bytes), count(row.Allocs))
	}
	r.sayVerdicts(&d)
	return d, nil
}

func (r Result) label() string {
	parts := []string{"measured", strings.TrimSpace(strings.Replace(r.Go, "go", "Go ", 1) + " " + r.Arch), r.OS, r.CPU}
	if r.GOMAXPROCS > 0 {
		parts = append(parts, fmt.Sprint("GOMAXPROCS ", r.GOMAXPROCS))
	}
	return strings.Join(xslices.Without(parts, []string{""}), " · ")
}

// sayVerdicts compares the fastest case of each size with the others, and folds the remaining pairs.
func (r Result) sayVerdicts(d *doc.Doc) {
	var rest doc.Doc
	for _, rows := range r.BySize() {
		slices.SortStableFunc(rows, func(a, b bench.Row) int { return cmp.Compare(a.Ns, b.Ns) })
		into := d
		for i, faster := range rows[:len(rows)-1] {
			sentences := xslices.Map(rows[i+1:], func(slower bench.Row) string {
				return r.verdict(faster.Case, slower.Case, faster.N)
			})
			into.Say("%s", strings.Join(sentences, " "))
			into = &rest
		}
	}
	d.AddFold("The other pairs", rest.Blocks...)
}

func (r Result) verdict(a, b string, n int) string {
	speedup := r.Speedup(a, b, n)
	low, high := doc.Decimal(speedup.Low, 3), doc.Decimal(speedup.High, 3)
	switch {
	case speedup.Differs():
		return fmt.Sprintf("%s is %s to %s times as fast as %s%s.", a, low, high, b, r.at(n))
	case speedup.Low == 0:
		return fmt.Sprintf("%s and %s have too few samples to compare%s: use -count 10.", a, b, r.at(n))
	}
	return fmt.Sprintf("No difference was seen between %s and %s%s (a ratio of %s to %s).", a, b, r.at(n), low, high)
}

// at names a size, unless the timings have none.
func (r Result) at(n int) string {
	if n == 0 && len(r.BySize()) == 1 {
		return ""
	}
	return " at n = " + doc.Number(n)
}

// rounded keeps three digits, as timings have no more.
func rounded(x float64) float64 {
	x, _ = strconv.ParseFloat(fmt.Sprintf("%.3g", x), 64)
	return x
}

func duration(ns float64) string { return doc.Quantity(rounded(ns), doc.Nanoseconds) }

func count(n int64) string {
	if n < 0 {
		return "–"
	}
	return doc.Number(n)
}
