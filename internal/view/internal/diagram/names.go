package diagram

import (
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// NameOf returns the label with which a scene of [Memory] starts a header's row, if it has one.
func NameOf(scene *doc.Scene, h inspect.Header) doc.Label {
	if i := slices.IndexFunc(scene.Labels, func(l doc.Label) bool { return l.Bold && l.X == doc.Margin && l.Text == shortName(h) }); i >= 0 {
		return scene.Labels[i]
	}
	return doc.Label{}
}
