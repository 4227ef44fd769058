// Package verify is the picture of how the model fares against real appends.
package verify

import (
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/kernelext/measure"
)

// Picture returns the picture.
func Picture() *view.Picture {
	return view.New("verify", view.Each(document), view.AsIs[measure.Verdict]())
}
