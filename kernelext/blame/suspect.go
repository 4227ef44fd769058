package blame

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/run"
)

// suspect is a test that failed, as written or with spare capacity.
type suspect struct {
	*suite
	name   string
	first  *outcome // the run in which it failed
	latent bool     // that run had spare capacity

	inCompany bool         // it fails only after other tests, so they run too
	spare     []*cure.Site // the appends that get spare capacity in each trial
	within    run.Limits
	tried     int
	err       error // once set, nothing more runs
}

func (t *suspect) investigate(ctx context.Context) error {
	t.report(Progress{Stage: Searching, Package: t.path, Test: t.name})
	t.within = t.limits
	if t.first.Endings[t.name] == run.Hung && !t.latent { // each trial that fails takes this long
		t.within.Silence = min(t.patience(), grace)
	}
	investigate := t.investigateFailing
	if t.latent {
		investigate = t.investigateLatent
	}
	if verdict := investigate(ctx); t.err == nil && verdict != blamed {
		t.dismiss(verdict)
	}
	return t.err
}

const blamed Verdict = ""

func (t *suspect) investigateFailing(ctx context.Context) Verdict {
	asWritten := launch{binary: t.plain[t.path]}
	if !t.reproduces(ctx, asWritten) {
		return Flaky
	}
	base := t.attempt(ctx, t.switchedWith(nil))
	if t.passes(base) { // the hooks can change which slices get a stack buffer, and so their room
		t.spare = t.sites
		base = t.attempt(ctx, t.switchedWith(nil))
	}
	verdict := Disturbed
	if !t.passes(base) {
		verdict = t.blame(ctx, base)
	}
	if verdict != blamed && t.changesItsMind(ctx, asWritten, false, rounds) {
		return Flaky
	}
	return verdict
}

// reproduces reports whether the test fails again: alone, or else in company.
func (t *suspect) reproduces(ctx context.Context, l launch) bool {
	t.inCompany = t.name == run.OutsideTests
	if !t.passes(t.attempt(ctx, l)) {
		return true
	}
	t.inCompany = true
	return len(t.tests) > 1 && !t.passes(t.attempt(ctx, l))
}

// changesItsMind repeats a run, for as long as that is cheap, and reports whether it ever ends otherwise.
func (t *suspect) changesItsMind(ctx context.Context, l launch, passes bool, times int) bool {
	const enough = 3 * time.Second
	for i, start := 0, time.Now(); i < times && time.Since(start) < enough; i++ {
		if t.passes(t.attempt(ctx, l)) != passes {
			return true
		}
	}
	return false
}

func (t *suspect) switchedWith(cured []*cure.Site) launch {
	setting := cure.Setting{Spare: t.spare, Cured: cured}
	if t.latent { // a clip could satisfy a test that only reads a capacity
		setting.Moved = filter(cured, func(s *cure.Site) bool { return s.Kind == cure.Piece })
		setting.Cured = without(cured, setting.Moved)
	}
	return launch{binary: t.switched[t.path], setting: setting}
}

// attempt runs the test. After an error it returns an outcome in which nothing ran.
func (t *suspect) attempt(ctx context.Context, l launch) *outcome {
	test := []string{run.TopLevel(t.name)}
	switch l.limits = t.within; {
	case t.inCompany:
		l.except = without(t.notPassing(), test)
	case strings.Contains(t.flags.Value("run"), "/"): // the user's choice of subtests must stand
		l.except = without(t.tests, test)
	default:
		l.only = test
	}
	if t.err == nil {
		var o *outcome
		if o, t.err = t.run(ctx, l); t.err == nil {
			return o
		}
	}
	return &outcome{Transcript: &run.Transcript{}}
}

func (t *suspect) passes(o *outcome) bool { return o.Endings[t.name] == run.Passed }

func (t *suspect) describe() Test {
	ended := t.first.Endings[t.name]
	if slices.ContainsFunc(t.first.Family(t.name), func(name string) bool { return t.first.Endings[name] == run.Crashed }) {
		ended = run.Crashed
	}
	return Test{t.path, t.name, string(ended), excerpt(t.first.failure(t.name), t.module.Root)}
}

func (t *suspect) dismiss(verdict Verdict) {
	u := Unexplained{Test: t.describe(), Verdict: verdict}
	if verdict == NoCure {
		u.Tried = t.tried
	}
	t.Unexplained = append(t.Unexplained, u)
}
