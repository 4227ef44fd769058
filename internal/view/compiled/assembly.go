package compiled

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/gocode/listing"
	"github.com/slicelab/slicelab/kernelext/trace"
)

func assembly(c trace.Compilation) *doc.Fold {
	var d doc.Doc
	d.Say("The instructions are in the order in which they lie in memory, so a line can appear more than once. " +
		"A jump names a label, such as L1.")
	for _, f := range c.Functions {
		d.Add(doc.Block{Heading: f.Name}, doc.Block{Code: functionText(f, c.Lines)})
	}
	return &doc.Fold{Summary: "The assembly", Blocks: d.Blocks, PageOnly: true}
}

// origin says in a few words what an instruction is for.
func origin(i listing.Instruction) string {
	switch {
	case i.Part == listing.Entry:
		return "the stack check and the frame"
	case i.Part == listing.MoreStack:
		return "the stack check's tail"
	case i.Inlined != "":
		return "code inlined from " + i.Inlined
	}
	return fmt.Sprint("line ", i.Line)
}

func heading(i listing.Instruction, lines []trace.CompiledLine) string {
	switch {
	case i.Part == listing.MoreStack:
		return origin(i) + ": grow the stack, and start again"
	case i.Line > 0 && i.Line <= len(lines):
		return origin(i) + ": " + doc.Cut(strings.TrimSpace(lines[i.Line-1].Code), 100)
	}
	return origin(i)
}

func functionText(f trace.CompiledFunction, lines []trace.CompiledLine) string {
	labelled := map[string]listing.Instruction{}
	for _, i := range f.Instructions {
		labelled[i.Label] = i
	}
	var b strings.Builder
	for n, i := range f.Instructions {
		if n == 0 || origin(i) != origin(f.Instructions[n-1]) {
			fmt.Fprintf(&b, "// %s\n", heading(i, lines))
		}
		label, text := i.Label, i.Text
		if label != "" {
			label += ":"
		}
		if i.Target != "" {
			text = fmt.Sprintf("%-12s // to %s", text, origin(labelled[i.Target]))
		}
		fmt.Fprintf(&b, "%-6s%s\n", label, text)
	}
	return b.String()
}
