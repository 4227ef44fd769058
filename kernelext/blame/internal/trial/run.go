package trial

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom"
)

// Launch describes one run of a package's tests.
type Launch struct {
	Version
	Switches     cure.Setting
	Caller       freedom.Setting
	Only, Except []string   // tests, not subtests
	Limits       run.Limits // a switch can send a test into an endless loop
}

// Outcome is what a run showed.
type Outcome struct {
	*run.Transcript
	cure.Reach
	Seen []freedom.Event
}

// Run runs the tests of a package once.
func (r *Runner) Run(ctx context.Context, p *packages.Package, l Launch) (*Outcome, error) {
	if err := r.Build(ctx, l.Version, p); errors.As(err, new(*load.BuildError)) && len(l.Diffs) > 0 {
		return nil, fmt.Errorf("slicelab wrote a fix for %s:%d that does not compile, which is its own fault: %w",
			l.Diffs[0].File.Name, l.Diffs[0].Line, err)
	} else if err != nil {
		return nil, err
	}
	logs := filepath.Join(r.overlays[0].Dir, fmt.Sprint(r.Runs.Add(1)))
	seen := logs + ".seen"
	l.Switches.Log = logs + ".reached"
	transcript, err := run.Program{
		Binary: r.binaries[l.key(p.PkgPath)], Args: r.Flags.arguments(l.Only, l.Except), Dir: p.Dir, Copy: r.copy,
		Limits: l.Limits, Env: append(l.Switches.Env(len(r.Sites)), r.Points.Env(l.Caller, seen)...),
	}.Test(ctx)
	return &Outcome{transcript, cure.Reached(l.Switches.Log, r.Sites), freedom.ReadLog(seen)}, err
}

// Widen returns limits that a run like this one stays well within, apart from a test that hung.
func (o *Outcome) Widen(l run.Limits) run.Limits {
	return run.Limits{Silence: max(l.Silence, 10*o.LongestWait+Grace), Memory: max(l.Memory, 4*o.Memory+1<<30)}
}

// Grace is what any run may take on top, and all that a test that hung is given to pass with a fix.
const Grace = 5 * time.Second
