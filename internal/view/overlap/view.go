package overlap

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

func document(o inspect.Overlap) doc.Doc {
	d := doc.Doc{
		Title: fmt.Sprintf("What %s and %s share", o.A.Name, o.B.Name),
		Label: describe.Label(o.Source, o.Target),
	}
	d.Record("within", "bytes", "aFrom", "aTo", "bFrom", "bTo")
	for i, span := range []inspect.Span{o.Visible, o.Reachable} {
		within := []string{"lengths", "capacities"}[i]
		d.Record(within, span.Bytes, span.InA.From, span.InA.To, span.InB.From, span.InB.To)
		if span.Bytes == 0 {
			d.Say("Within their %s: nothing.", within)
		} else {
			inA := fmt.Sprintf("%s[%d:%d]", o.A.Name, span.InA.From, span.InA.To)
			inB := fmt.Sprintf("%s[%d:%d]", o.B.Name, span.InB.From, span.InB.To)
			d.Say("Within their %s: %s is %s, %d B.", within, inA, inB, span.Bytes)
		}
	}
	return d
}
