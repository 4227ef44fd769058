// Package pictures lists every picture.
package pictures

import (
	"context"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/blame"
	"github.com/slicelab/slicelab/internal/view/claim"
	"github.com/slicelab/slicelab/internal/view/classes"
	"github.com/slicelab/slicelab/internal/view/compiled"
	"github.com/slicelab/slicelab/internal/view/conversions"
	"github.com/slicelab/slicelab/internal/view/explain"
	"github.com/slicelab/slicelab/internal/view/footprint"
	"github.com/slicelab/slicelab/internal/view/form"
	"github.com/slicelab/slicelab/internal/view/growth"
	"github.com/slicelab/slicelab/internal/view/history"
	"github.com/slicelab/slicelab/internal/view/layout"
	"github.com/slicelab/slicelab/internal/view/makeslice"
	"github.com/slicelab/slicelab/internal/view/memory"
	"github.com/slicelab/slicelab/internal/view/overlap"
	"github.com/slicelab/slicelab/internal/view/profile"
	"github.com/slicelab/slicelab/internal/view/quiz"
	"github.com/slicelab/slicelab/internal/view/restyled"
	"github.com/slicelab/slicelab/internal/view/rounding"
	"github.com/slicelab/slicelab/internal/view/rows"
	"github.com/slicelab/slicelab/internal/view/sandbox"
	"github.com/slicelab/slicelab/internal/view/slicefuncs"
	"github.com/slicelab/slicelab/internal/view/strategies"
	"github.com/slicelab/slicelab/internal/view/timings"
	"github.com/slicelab/slicelab/internal/view/trace"
	"github.com/slicelab/slicelab/internal/view/verify"
	"github.com/slicelab/slicelab/internal/view/waste"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/typeexpr"
)

// All is what a cell, another program and the command can draw.
var All = view.Gallery{
	blame.Picture(),
	claim.Picture(),
	classes.Picture(),
	compiled.Picture(),
	conversions.Picture(),
	explain.Picture(),
	footprint.Picture(),
	growth.Picture(),
	history.Picture(),
	layout.Picture(),
	slicefuncs.Picture(),
	makeslice.Picture(),
	memory.Picture(),
	overlap.Picture(),
	profile.Picture(),
	quiz.Picture(),
	restyled.Picture(),
	rounding.Picture(),
	rows.Picture(),
	sandbox.Picture(),
	strategies.Picture(),
	timings.Picture(),
	trace.Picture(),
	verify.Picture(),
	waste.Picture(),
}

// Answer answers a request, or completes a result, with the go command at hand.
// host is the default target, and progress is told how far long work has come.
func Answer(ctx context.Context, given any, host sim.Target, progress func(line string)) (view.Answer, error) {
	return form.Answer(ctx, All, view.Env{Host: host, ParseType: typeexpr.ParseInNotebook, Progress: progress}, given)
}
