// Package overlap is the picture of what two values share.
package overlap

import (
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// Picture returns the picture.
func Picture() *view.Picture {
	p := view.New("overlap", view.Each(document), view.AsIs[inspect.Overlap]())
	p.Noise.Addresses = []string{"data"}
	return p
}
