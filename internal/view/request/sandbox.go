package request

import (
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/form"
	"github.com/slicelab/slicelab/sim"
)

// Sandbox asks what statements do, with no toolchain.
type Sandbox struct {
	view.Targets
	Code     string
	Examples []doc.Example // other programs, each a click away
}

// Form gives the controls of the picture.
func (q *Sandbox) Form(host sim.Target, _ *view.Look) form.Form {
	release, arch := form.Release(&q.Targets, host), form.Arch(&q.Targets, host)
	return form.Form{Fields: []form.Field{form.Code(&q.Code, q.Examples), release.Single(), arch.Single()}}
}
