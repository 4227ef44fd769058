package sandbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/sandbox"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/internal/view/internal/diagram"
)

const (
	stillAlerts       = 2
	otherOutputsShown = 4
	nothing           = "(nothing)"
)

func document(r Result) doc.Doc {
	d := doc.Doc{Title: "Sandbox: " + doc.Count(int64(len(r.Steps)), "step"), Remarks: remarks(r)}
	d.Label = describe.Label(r.Source, r.Target)
	d.Record("step", "line", "name", "array", "offset", "len", "cap")
	for i, s := range r.Steps {
		for _, h := range s.Headers {
			d.Record(i+1, s.Line, h.Name, h.Array, h.Offset, h.Len, h.Cap)
		}
	}
	if r.Solved() {
		d.Say("✓ Solved: it prints what the Output comment says.")
	} else if r.Expected != nil { // always one line, so that the picture stays in place while the reader types
		d.Alert("✗ Not yet: %s", unsolved(r))
	}
	if len(r.Steps) > 0 {
		d.Add(doc.Block{Stepper: stepper(r)})
	} else if r.Problem == nil && r.Stdout == "" {
		d.Say("Write a statement, such as s := []int{1, 2, 3}.")
	}
	if r.Problem != nil { // below the picture, for the same reason
		d.Alert("Line %d: %s", r.Problem.Line, problem(*r.Problem))
	}
	addOutputs(&d, r)
	if all := overwritten(r); all != nil {
		d.Add(doc.Block{Fold: &doc.Fold{Summary: "What was written over", Blocks: all}})
	}
	return d
}

func addOutputs(d *doc.Doc, r Result) {
	if printed := r.Stdout + r.Stderr + r.Panic; printed != "" || r.Doubts != nil {
		d.Add(doc.Block{Heading: "Output"}, doc.Block{Code: cmp.Or(printed, nothing)})
	}
	for i, doubt := range r.Doubts[:min(len(r.Doubts), otherOutputsShown)] {
		d.Add(doc.Block{Heading: "Or this output"}, doc.Block{Text: why(doubt)})
		d.Add(doc.Block{Code: cmp.Or(r.OtherOutputs[i]+doubt.Panic, nothing)})
	}
	if r.Untried || len(r.Doubts) > otherOutputsShown {
		d.Say("There may be other outputs too. Trace shows what one compiler does.")
	}
}

func overwritten(r Result) (blocks []doc.Block) {
	for _, s := range r.Steps {
		for _, c := range s.Calls {
			if len(c.Changed()) > 0 {
				blocks = append(blocks, doc.Block{Alert: fmt.Sprintf("Line %d: %s", c.Line, overwrites(c))})
			}
		}
	}
	return blocks
}

func stepper(r Result) *doc.Stepper {
	s := &doc.Stepper{Lines: doc.SourceLines(r.Code), Stdout: r.Stdout}
	contents := xslices.Map(r.Steps, func(s sandbox.Step) live.Memory { return s.Memory })
	columns, stills := diagram.LayoutFor(contents...), 0
	for i, scene := range diagram.Pinned(contents, columns) {
		f, last := frame(r.Steps[i], r), i == len(r.Steps)-1
		f.Scene = scene
		if last && r.Panic != "" {
			f.Caption, f.Alerts = fmt.Sprint("panic at line ", f.Line), append(f.Alerts, r.Panic)
		}
		if last || f.Alerts != nil && stills < stillAlerts {
			f.Still, stills = diagram.Memory(contents[i], nil, columns), stills+1
		}
		s.Frames = append(s.Frames, f)
	}
	return s
}

func frame(s sandbox.Step, r Result) doc.Frame {
	f := doc.Frame{Line: s.Line, Caption: fmt.Sprint("after line ", s.Line), Stdout: s.Stdout}
	if s.Entered != "" {
		f.Caption = "at the start of " + s.Entered
	}
	if len(s.Scalars) > 0 {
		values := xslices.Map(s.Scalars, func(v sandbox.Scalar) string { return v.Name + " = " + v.Value })
		f.Caption += ", with " + doc.Cut(strings.Join(values, ", "), 60)
	}
	if s.Folded > 0 {
		f.Notes = append(f.Notes, doc.Count(s.Folded, "step")+" folded before this one.")
	}
	for _, c := range s.Calls {
		f.Notes = append(f.Notes, outcome(c, r.Rules))
		if len(c.Changed()) > 0 {
			f.Alerts = append(f.Alerts, overwrites(c))
		} else if len(c.Overwrites) > 0 {
			f.Notes = append(f.Notes, overwrites(c))
		}
	}
	if s.Omitted > 0 {
		f.Notes = append(f.Notes, "Some rows are not shown.")
	}
	return f
}

// remarks has one for each line with something to say: the latest, unless an earlier one is an alert.
func remarks(r Result) (all []doc.Remark) {
	add := func(line int, text string, alert bool) {
		i := slices.IndexFunc(all, func(m doc.Remark) bool { return m.Line == line })
		if i < 0 {
			all = append(all, doc.Remark{Line: line, Text: text, Alert: alert})
		} else if alert || !all[i].Alert {
			all[i].Text, all[i].Alert = text, alert
		}
	}
	for _, s := range r.Steps {
		for _, c := range s.Calls {
			add(c.Line, inBrief(c), len(c.Changed()) > 0)
		}
	}
	if r.Panic != "" {
		add(r.PanicLine, r.Panic, true)
	}
	if r.Problem != nil {
		add(r.Problem.Line, problem(*r.Problem), true)
	}
	return all
}
