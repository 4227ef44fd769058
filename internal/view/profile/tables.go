package profile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// size is bytes, which a sentence or a table rounds. A tooltip has them exactly.
type size int64

func (s size) String() string { return doc.ShortSize(int64(s)) }

// table is a head and rows of values. A column that is empty in every row is left out.
type table [][]any

func (t *table) add(row ...any) { *t = append(*t, row) }

// only is a table's value if it is known, and else an empty cell.
func only(known bool, value any) any {
	if known {
		return value
	}
	return ""
}

// block shortens the table to the first and last of so many rows.
func (t table) block(rows int) doc.Block {
	const widest = 40
	out := &doc.Table{Rows: make([]doc.Row, len(t)-1)}
	for column, head := range t[0] {
		if !slices.ContainsFunc(t[1:], func(row []any) bool { return row[column] != "" }) {
			continue
		}
		out.Head = append(out.Head, head.(string))
		for i, row := range t[1:] {
			text := fmt.Sprint(row[column])
			tip := text
			switch value := row[column].(type) {
			case size:
				tip = doc.Size(int64(value))
			case int64:
				text, tip = doc.Number(value), ""
			case string:
				text = doc.Cut(text, widest)
			}
			out.Rows[i].Cells, out.Rows[i].Tips = append(out.Rows[i].Cells, text), append(out.Rows[i].Tips, tip)
		}
	}
	out.Shorten(rows)
	return doc.Block{Table: out}
}

func (r Result) sitesTable(listed []row) doc.Block {
	t := table{{"site", "what", "by", "allocations", "bytes", "in use", "share", "thrown away", "advice",
		"saves (simulated)"}}
	for _, s := range listed {
		t.add(s.Place, s.Variable, vias[s.Via].short, s.Allocations, size(s.Bytes),
			only(r.Kinds != nil, size(s.InUse.Bytes)),
			share(s.weight, r.whole()), only(s.Via.Grows() && s.Ladder.Unread == "", size(s.ThrownAway)),
			action(s.Site), only(s.Advice.Action != report.Leave, size(s.Advice.Saves.Bytes)))
	}
	return t.block(len(t))
}

func (r Result) kindsTable() doc.Block {
	t := table{{"allocated by", "allocations", "bytes", "share", "in use"}}
	for _, k := range r.Kinds {
		t.add(vias[k.Via].long, k.Allocations, size(k.Bytes), share(k.Bytes, r.Total.Bytes), size(k.InUse.Bytes))
	}
	return t.block(len(t))
}

func (r Result) record(d *doc.Doc) {
	d.Record("source", "go", "arch", "file", "line", "function", "variable", "via", "type", "size",
		"allocations", "bytes", "bytesLow", "bytesHigh", "share", "unread", "slices", "kept", "thrownAway",
		"advice", "reason", "cap", "length", "predictedAllocations", "predictedBytes",
		"verdict", "patchedAllocations", "patchedBytes", "inUseAllocations", "inUseBytes", "risk")
	for _, s := range r.Sites {
		a, bytes, read := s.Advice, report.Interval{Low: s.Bytes, High: s.Bytes}, s.Ladder.Unread == ""
		if s.Sampled != nil {
			bytes = s.Sampled.Bytes
		}
		trial := cmp.Or(a.Trial, &report.Trial{})
		d.Record(r.Source, r.Target.Go, r.Target.Arch, s.File, s.Line, s.Function, s.Variable, s.Via,
			s.Elem.Name, s.Elem.Size, s.Allocations, s.Bytes, bytes.Low, bytes.High, s.Share,
			s.Ladder.Unread, only(read, s.Ladder.Slices), only(read, s.Kept), only(read, s.ThrownAway),
			a.Action, a.Reason, a.Cap, a.Length, a.Predicted.Allocations, a.Predicted.Bytes,
			trial.Verdict, only(isMeasured(trial), trial.After.Allocations), only(isMeasured(trial), trial.After.Bytes),
			s.InUse.Allocations, s.InUse.Bytes, a.Risk)
	}
}
