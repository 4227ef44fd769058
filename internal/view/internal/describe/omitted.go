package describe

import (
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
)

// LeftOut names the targets that have no answer, and gives the reason for the first.
func LeftOut(d *doc.Doc, left []view.LeftOut) {
	targets := Targets(xslices.Map(left, func(l view.LeftOut) sim.Target { return l.Target }))
	if len(left) == 1 {
		d.Alert("%s is left out: %s.", targets, left[0].Error)
	} else if len(left) > 1 {
		d.Alert("These have no answer, and are left out: %s. For the first, %s.", targets, left[0].Error)
	}
}
