// Package footprint is the picture of the heap that a value keeps alive.
package footprint

import (
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/live/footprint"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// Picture returns the picture.
func Picture() *view.Picture {
	p := view.New("footprint", draw, view.AsIs[inspect.Retained]())
	p.NoiseOf = noise
	return p
}

func draw(all []inspect.Retained, look view.Look) (doc.Doc, error) {
	for _, r := range all {
		if err := r.Check(); err != nil {
			return doc.Doc{}, fmt.Errorf("this is not a whole footprint: %w", err)
		}
	}
	d, err := view.Each(document)(all, look)
	if len(all) > 1 {
		d.Profile = nil
	}
	return d, err
}

// noise leaves the bytes that are used, unseen and stale to be compared in any case.
func noise(result any) (n outputmeta.Noise) {
	all, many := result.([]inspect.Retained)
	if !many {
		all = []inspect.Retained{result.(inspect.Retained)}
	}
	for _, r := range all {
		if r.Varies != nil {
			n.Varies = append(n.Varies, "bytes", "rounding", "blocks", "classes")
		}
		if slices.Contains(r.Varies, footprint.LargeMaps) {
			n.Varies = append(n.Varies, "spare", "padding", "frees")
		}
	}
	return n
}
