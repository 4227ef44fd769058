package profile

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// How many sites each part shows. JSON and CSV have all.
const (
	ranked   = 12
	unfolded = 6
	printed  = 3
)

func draw(results []Result, look view.Look) (doc.Doc, error) {
	if look.Metric == "" || look.Metric == Sites {
		return view.Each(document)(results, look)
	}
	r := results[0]
	if len(r.Sites) == 0 {
		return doc.Doc{}, fmt.Errorf("there is no site in %s to plot", r.Module)
	}
	return siteFigure(r, r.Sites[r.Chosen], look.Metric)
}

func label(r Result) string {
	if r.Rate > 1 {
		return describe.Label(r.Source, r.Target, "sampled every "+doc.Size(r.Rate))
	}
	return describe.Label(r.Source, r.Target, "every allocation counted")
}

func document(r Result) doc.Doc {
	d := doc.Doc{Title: "What the appends of " + subject(r) + " cost", Label: label(r)}
	record(&d, r)
	describe.Reached(&d, r.Reached)
	for _, n := range r.Notices {
		d.Alert("%s", notice(r, n))
	}
	summary(&d, r)
	if len(r.Sites) > 0 {
		d.Add(doc.Block{Chart: ranking(r.Sites[:min(len(r.Sites), ranked)])})
		table(&d, r)
	}
	for i, s := range r.Sites {
		if i < unfolded || i == r.Chosen {
			d.Add(doc.Block{Fold: &doc.Fold{Summary: name(s) + ": " + action(s), Blocks: site(s).Blocks, Open: i == r.Chosen,
				PageOnly: i != r.Chosen && (i >= printed || s.Advice.Action == report.Leave)}})
		}
	}
	if r.Proof != nil {
		proof(&d, r)
	}
	return d
}

func subject(r Result) string {
	if len(r.Workload.Packages) == 1 && r.Workload.Packages[0] != "command-line-arguments" {
		return r.Workload.Packages[0]
	}
	return r.Module
}

func work(w report.Workload) string {
	text := map[report.Work]string{report.Tests: "the tests", report.Benchmarks: "the benchmarks", report.Program: "the program", report.Saved: "the program that wrote " + w.File}[w.Kind]
	if len(w.Args) > 0 {
		text += " (" + strings.Join(w.Args, " ") + ")"
	}
	return text
}

func summary(d *doc.Doc, r Result) {
	about := "the "
	if r.Rate > 1 {
		about = "about "
	}
	if len(r.Sites) == 0 {
		d.Say("No append in these packages allocated, of %s%s taken by %s.", about, cost(r.Total), work(r.Workload))
		return
	}
	d.Say("Of %s%s taken by %s, %s went to growing slices: %s at %s. Regrowth threw away %s of that.", about, cost(r.Total), work(r.Workload),
		percent(r.Growth.Share), doc.Size(r.Growth.Bytes), doc.Count(int64(len(r.Sites)), "site"), doc.Size(r.Growth.ThrownAway))
	if r.Growth.Avoidable == (report.Cost{}) {
		d.Say("No change is worth making; each site says why.")
		return
	}
	d.Say("Simulated, the advice %s.", saving(r.Growth.Avoidable))
}

func notice(r Result, n report.Notice) string {
	if n.Kind == report.OtherSource {
		functions := n.Functions
		if len(functions) > 4 {
			functions = append(functions[:3:3], fmt.Sprintf("%d more", len(functions)-3))
		}
		return fmt.Sprintf("The profile does not match the source of %s: it has %s on other lines, so their appends are left out. "+
			"Check out the version that was profiled.", n.File, doc.List(functions))
	}
	text := fmt.Sprintf("The profile does not look like one from %v, but from %v or a target that grows slices alike.", *n.Assumed, *n.Likely)
	if r.Target == *n.Likely {
		return text + " It was read as that."
	}
	return text + " It was read as you asked, so its capacities may be wrong."
}

func table(d *doc.Doc, r Result) {
	t := d.Table("site", "slice", "allocations", "bytes", "share", "thrown away", "advice", "saves (simulated)")
	for _, s := range r.Sites[:min(len(r.Sites), ranked)] {
		bytes, thrown, advice, saves := doc.Size(s.Bytes), doc.Size(s.ThrownAway), action(s), ""
		if s.Sampled != nil {
			bytes = sizes(s.Sampled.Bytes)
		}
		if s.Ladder.Unread != "" {
			thrown, advice = "", advice+" (ladder unread)"
		}
		if s.Advice.Action != report.Leave {
			saves = doc.Size(s.Advice.Saves.Bytes)
		}
		t.AddRow(s.String(), doc.Cut(s.Variable, 24), doc.Number(s.Allocations), bytes, percent(s.Share), thrown, advice, saves)
	}
	if more := len(r.Sites) - ranked; more > 0 {
		d.Say("The JSON and the CSV have %s more.", doc.Count(int64(more), "site"))
	}
}

func record(d *doc.Doc, r Result) {
	d.Record("source", "go", "arch", "file", "line", "function", "variable", "via", "type", "size", "allocations", "bytes", "bytesLow", "bytesHigh", "share",
		"unread", "slices", "kept", "thrownAway", "advice", "reason", "cap", "length", "predictedAllocations", "predictedBytes",
		"verdict", "patchedAllocations", "patchedBytes")
	for _, s := range r.Sites {
		a, bytes := s.Advice, report.Interval{Low: s.Bytes, High: s.Bytes}
		if s.Sampled != nil {
			bytes = s.Sampled.Bytes
		}
		row := []any{r.Source, r.Target.Go, r.Target.Arch, s.File, s.Line, s.Function, s.Variable, s.Via, s.Elem.Name, s.Elem.Size,
			s.Allocations, s.Bytes, bytes.Low, bytes.High, s.Share, s.Ladder.Unread, "", "", "",
			a.Action, a.Reason, a.Cap, a.Length, a.Predicted.Allocations, a.Predicted.Bytes, "", "", ""}
		if s.Ladder.Unread == "" {
			copy(row[16:], []any{s.Ladder.Slices, s.Kept, s.ThrownAway})
		}
		if a.Trial != nil {
			row[25] = a.Trial.Verdict
		}
		if measured(a.Trial) {
			copy(row[26:], []any{a.Trial.After.Allocations, a.Trial.After.Bytes})
		}
		d.Record(row...)
	}
}
