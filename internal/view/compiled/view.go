package compiled

import (
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/kernelext/trace"
)

func document(c trace.Compilation) doc.Doc {
	d := doc.Doc{Title: "What the compiler did", Label: describe.Label(c.Source, c.Target, "go build -gcflags='-m -S'")}
	d.Record("line", "code", "verdicts", "calls", "arch")
	t := d.Table("line", "source", "escape analysis", "runtime calls")
	t.Code = true
	for _, l := range c.Lines {
		code, verdicts, calls := doc.SourceLines(l.Code)[0], strings.Join(l.Verdicts, "; "), strings.Join(l.Calls, ", ")
		d.Record(l.Line, l.Code, verdicts, calls, c.Target.Arch)
		t.AddMarked(calls != "", doc.Number(l.Line), code, verdicts, calls)
	}
	d.Say("A call is listed if it is in the line's code. " +
		"It may not run: append calls growslice only when the slice is full.")
	d.Add(doc.Block{Fold: assembly(c)})
	return d
}
