package trial

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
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
	Curable, Grown []*cure.Site // see [cure.Reached]
	Seen           []freedom.Sighting
}

// Run runs the tests of a package once.
func (r *Runner) Run(ctx context.Context, p *packages.Package, l Launch) (*Outcome, error) {
	binary, err := r.binary(ctx, l.Version, p)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(r.overlays[0].Dir, "")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	l.Switches.Log = filepath.Join(dir, "reached")
	seen := filepath.Join(dir, "seen")
	r.Runs.Add(1)
	o := &Outcome{}
	o.Transcript, err = run.Program{
		Binary: binary, Args: r.Flags.arguments(l.Only, l.Except), Dir: p.Dir, Copy: r.copy, Limits: l.Limits,
		Env: append(l.Switches.Env(len(r.Sites)), r.Doors.Env(l.Caller, seen)...),
	}.Test(ctx)
	if err != nil {
		return nil, err
	}
	var unread error
	o.Seen, unread = freedom.ReadLog(seen)
	o.Curable, o.Grown, err = cure.Reached(l.Switches.Log, r.Sites)
	return o, cmp.Or(err, unread)
}

// Sweep runs all the tests of a launch. A test that takes the process down is no
// reason to leave out those after it.
func (r *Runner) Sweep(ctx context.Context, p *packages.Package, l Launch, each func(*Outcome)) error {
	for {
		o, err := r.Run(ctx, p, l)
		if err != nil {
			return err
		}
		each(o)
		ended := o.Tests(func(e run.Ending) bool { return e != run.Running })
		if o.Complete || o.Endings[run.OutsideTests] != run.Running || len(xslices.Without(ended, l.Except)) == 0 {
			return nil
		}
		l.Except = xslices.Union(l.Except, ended)
	}
}

// Widen returns limits that a run like this one stays well within, apart from a test that hung.
func (o *Outcome) Widen(l run.Limits) run.Limits {
	return run.Limits{Silence: max(l.Silence, 10*o.LongestWait+Grace), Memory: max(l.Memory, 4*o.Memory+1<<30)}
}

// Grace is what any run may take on top, and all that a test that hung is given to pass with a cure.
const Grace = 5 * time.Second
