package compiled

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/kernelext/trace"
)

func document(c trace.Compilation) doc.Doc {
	d := doc.Doc{Title: "What the compiler did", Label: describe.Label(c.Source, c.Target, "go build -gcflags='-m -S'")}
	d.Record("line", "code", "verdicts", "calls")
	t := d.Table("line", "source", "escape analysis", "runtime calls")
	t.Code = true
	var assembly doc.Doc
	for _, l := range c.Lines {
		code, verdicts, calls := doc.SourceLines(l.Code)[0], strings.Join(l.Verdicts, "; "), strings.Join(l.Calls, ", ")
		d.Record(l.Line, l.Code, verdicts, calls)
		t.AddMarked(calls != "", doc.Number(int64(l.Line)), code, verdicts, calls)
		if l.Assembly != nil {
			assembly.Add(doc.Block{Code: fmt.Sprintf("// %d: %s\n%s", l.Line, strings.TrimSpace(code), strings.Join(l.Assembly, "\n"))})
		}
	}
	d.Say("A call is listed if it is in the line's code. It may not run: append calls growslice only when the slice is full.")
	d.Add(doc.Block{Fold: &doc.Fold{Summary: "The assembly, line by line", Blocks: assembly.Blocks, PageOnly: true}})
	return d
}
