package profile

import (
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// cell is a table's text, and its tooltip.
type cell struct{ text, tip string }

func plain(text string) cell { return cell{text, text} }

func size(bytes int64) cell { return cell{doc.ShortSize(bytes), doc.Size(bytes)} }

func addRow(t *doc.Table, cells ...cell) {
	t.Rows = append(t.Rows, doc.Row{Cells: xslices.Map(cells, func(c cell) string { return c.text }), Tips: xslices.Map(cells, func(c cell) string { return c.tip })})
}

func table(r Result, listed []int) *doc.Table {
	t := &doc.Table{Head: []string{"site", "what", "by", "allocations", "bytes", "share", "in use", "thrown away", "advice", "saves (simulated)"}}
	for _, i := range listed {
		s := r.Sites[i]
		bytes, thrown, saves := size(s.Bytes), size(s.ThrownAway), plain("")
		if s.Sampled != nil {
			bytes.tip = doc.Number(s.Sampled.Bytes.Low) + " to " + doc.Size(s.Sampled.Bytes.High) + ", with 95% confidence"
		}
		if s.Ladder.Unread != "" {
			thrown = cell{"–", "The profile does not tell: " + unread[s.Ladder.Unread] + "."}
		}
		if s.Advice.Action != report.Leave {
			saves = size(s.Advice.Saves.Bytes)
		}
		addRow(t, plain(s.String()), cell{doc.Cut(s.Variable, 24), s.Variable}, plain(shortKind(s.Via)), plain(doc.Number(s.Allocations)), bytes, plain(percent(s.Share)),
			size(s.InUse.Bytes), thrown, cell{doc.Cut(action(s), 40), action(s)}, saves)
	}
	if r.Kinds == nil { // a report from before there were bytes in use
		dropColumn(t, "in use")
	}
	if r.Growth.Avoidable == (report.Cost{}) {
		dropColumn(t, "saves (simulated)")
	}
	return t
}

// dropColumn removes each column with that head.
func dropColumn(t *doc.Table, head string) {
	for i := slices.Index(t.Head, head); i >= 0; i = slices.Index(t.Head, head) {
		t.Head = slices.Delete(t.Head, i, i+1)
		for n, row := range t.Rows {
			t.Rows[n].Cells, t.Rows[n].Tips = slices.Delete(row.Cells, i, i+1), slices.Delete(row.Tips, min(i, len(row.Tips)), min(i+1, len(row.Tips)))
		}
	}
}

func record(d *doc.Doc, r Result) {
	d.Record("source", "go", "arch", "file", "line", "function", "variable", "via", "type", "size", "allocations", "bytes", "bytesLow", "bytesHigh", "share",
		"unread", "slices", "kept", "thrownAway", "advice", "reason", "cap", "length", "predictedAllocations", "predictedBytes",
		"verdict", "patchedAllocations", "patchedBytes", "inUseAllocations", "inUseBytes")
	for _, s := range r.Sites {
		a, bytes := s.Advice, report.Interval{Low: s.Bytes, High: s.Bytes}
		if s.Sampled != nil {
			bytes = s.Sampled.Bytes
		}
		row := []any{r.Source, r.Target.Go, r.Target.Arch, s.File, s.Line, s.Function, s.Variable, s.Via, s.Elem.Name, s.Elem.Size,
			s.Allocations, s.Bytes, bytes.Low, bytes.High, s.Share, s.Ladder.Unread, "", "", "",
			a.Action, a.Reason, a.Cap, a.Length, a.Predicted.Allocations, a.Predicted.Bytes, "", "", "", s.InUse.Allocations, s.InUse.Bytes}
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
