// Package restyled is the picture of a figure that the user has drawn.
package restyled

import (
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view"
)

// Picture returns the picture.
func Picture() *view.Picture {
	p := view.New("figure", view.Each(document), view.AsIs[doc.Figure]())
	p.Noise.Wording = []string{"option"}
	return p
}

func document(f doc.Figure) doc.Doc {
	f.PagePNG = f.PNG
	return doc.Doc{Title: f.Alt, Blocks: []doc.Block{{Figure: &f}}}
}
