package describe

import (
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/sim"
)

// StepHead heads the rows of [RecordStep].
var StepHead = []any{"source", "go", "arch", "type", "size", "pointers", "place", "oldLen", "oldCap", "add", "need",
	"rule", "guess", "asked", "header", "class", "pages", "bytes", "cap", "copied", "unused", "waste", "policy"}

// RecordStep adds an append to the flat data of a document. For a bytes.Buffer or a
// strings.Builder, that is its type.
func RecordStep(d *doc.Doc, a sim.Appended) {
	name := a.Elem.Name
	if a.Via != sim.ViaAppend {
		name = a.Via.Name()
	}
	if a.Grow {
		name += ".Grow"
	}
	d.Record(a.Source, Release(a.Target, a.Policy), a.Target.Arch, name, a.Elem.Size, a.Elem.Pointers, a.Place,
		a.OldLen, a.OldCap, a.Add, a.Need, a.Rule, a.Guess, a.Asked, a.Header, a.Class, a.Pages, a.Bytes, a.Cap,
		a.Copied, a.Unused, a.Waste, a.Policy.String())
}
