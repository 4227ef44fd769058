package blame

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/run"
)

// launch describes one run of a test binary.
type launch struct {
	binary       string
	setting      cure.Setting
	only, except []string   // tests, not subtests
	limits       run.Limits // a switch can send a test into an endless loop
}

// outcome is what a run showed.
type outcome struct {
	*run.Transcript
	curable, grown []*cure.Site
}

func (s *suite) run(ctx context.Context, l launch) (*outcome, error) {
	dir, err := os.MkdirTemp(s.scratch(), "")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	l.setting.Log = filepath.Join(dir, "log")
	s.mu.Lock()
	s.Runs++
	s.mu.Unlock()
	o := &outcome{}
	o.Transcript, err = run.Program{
		Binary: l.binary, Args: s.arguments(l.only, l.except), Dir: s.dir, Copy: s.copy, Env: l.setting.Env(len(s.sites)), Limits: l.limits,
	}.Test(ctx)
	if err != nil {
		return nil, err
	}
	o.curable, o.grown, err = cure.Reached(l.setting.Log, s.sites)
	return o, err
}

// widened returns limits that a run like this one stays well within, apart from a test that hung.
func widened(l run.Limits, o *outcome) run.Limits {
	return run.Limits{Silence: max(l.Silence, 10*o.LongestWait+grace), Memory: max(l.Memory, 4*o.Memory+1<<30)}
}

// grace is what any run may take on top, and all that a test that hung is given to pass with a cure.
const grace = 5 * time.Second
