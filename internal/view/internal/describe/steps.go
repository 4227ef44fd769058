package describe

import (
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/sim"
)

// StepHead heads the rows of [RecordStep].
var StepHead = []any{"source", "go", "arch", "type", "size", "pointers", "place", "oldLen", "oldCap", "add", "need",
	"rule", "guess", "asked", "header", "class", "pages", "bytes", "cap", "copied", "unused", "waste"}

// RecordStep adds an append to the flat data of a document.
func RecordStep(d *doc.Doc, a sim.Appended) {
	d.Record(a.Source, a.Target.Go, a.Target.Arch, a.Elem.Name, a.Elem.Size, a.Elem.Pointers, a.Place, a.OldLen, a.OldCap, a.Add, a.Need,
		a.Rule, a.Guess, a.Asked, a.Header, a.Class, a.Pages, a.Bytes, a.Cap, a.Copied, a.Unused, a.Waste)
}
