// Package claim is the picture of a sentence that a cell has tested.
package claim

import (
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/request"
)

// Picture returns the picture.
func Picture() *view.Picture {
	p := view.New("claim", view.Each(document), view.AsIs[request.Claim]())
	p.Noise.Varies = []string{"text"} // it may quote a timing
	return p
}

func document(c request.Claim) doc.Doc {
	if c.Holds {
		return doc.Doc{Title: "✓ " + c.Text, Label: "This claim held when the cell ran."}
	}
	return doc.Doc{Title: "✗ " + c.Text, Label: "This claim does not hold."}
}
