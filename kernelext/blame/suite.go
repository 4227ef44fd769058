package blame

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/run"
)

// suite is the tests of one package.
type suite struct {
	*session
	path, dir string

	tests    []string // all that the user's flags choose
	passing  []string
	limits   run.Limits // for a run of the passing tests
	suspects []*suspect // the failing tests, then those that spare capacity broke
	grown    []*cure.Site
	brokenBy map[string]bool // whether a cured binary fails a passing test
}

// examine runs every suite, and then looks into each suspect while nothing else runs.
func (s *session) examine(ctx context.Context) error {
	var suites []*suite
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(s.sideBySide())
	for _, p := range s.module.Tested {
		suite := &suite{session: s, path: p.PkgPath, dir: p.Dir, brokenBy: map[string]bool{}}
		suites = append(suites, suite)
		group.Go(func() error { return suite.survey(groupCtx) })
	}
	err := group.Wait()
	var suspects []*suspect
	var grown []*cure.Site
	for _, suite := range suites {
		suspects, grown = append(suspects, suite.suspects...), union(grown, suite.grown)
		s.Passed += len(suite.passing)
	}
	s.Grown = len(grown)
	for _, latent := range []bool{false, true} {
		for _, t := range suspects {
			if t.latent != latent {
				continue
			}
			if err == nil {
				err = t.investigate(ctx)
			}
			if err != nil {
				t.dismiss(Unfinished)
			}
		}
	}
	return err
}

// survey runs the tests as written, and those that pass again with spare capacity.
func (s *suite) survey(ctx context.Context) error {
	s.report(Progress{Stage: Testing, Package: s.path})
	err := s.sweep(ctx, launch{binary: s.plain[s.path], limits: run.Limits{Silence: s.patience()}}, s.noteAsWritten)
	if err != nil || len(s.passing) == 0 {
		return err
	}
	s.report(Progress{Stage: Stressing, Package: s.path})
	stressed := launch{binary: s.switched[s.path], setting: cure.Setting{Spare: s.sites}, except: s.notPassing(), limits: s.limits}
	return s.sweep(ctx, stressed, func(o *outcome) {
		s.grown = union(s.grown, o.grown)
		for _, name := range o.Tests(run.Ending.Bad) {
			if !slices.ContainsFunc(s.suspects, func(t *suspect) bool { return t.name == name }) {
				s.suspects = append(s.suspects, &suspect{suite: s, name: name, first: o, latent: true})
			}
		}
	})
}

func (s *suite) noteAsWritten(o *outcome) {
	s.tests = union(s.tests, o.Tests(func(run.Ending) bool { return true }))
	s.passing = append(s.passing, o.Tests(func(e run.Ending) bool { return e == run.Passed })...)
	s.limits = widened(s.limits, o)
	for _, name := range o.Tests(run.Ending.Bad) {
		s.suspects = append(s.suspects, &suspect{suite: s, name: name, first: o})
		s.mu.Lock()
		s.Failed++
		s.mu.Unlock()
	}
}

func (s *suite) notPassing() []string { return without(s.tests, s.passing) }

// sweep runs all the tests of a launch. A test that takes the process down is
// no reason to leave out those after it.
func (s *suite) sweep(ctx context.Context, l launch, each func(*outcome)) error {
	for {
		o, err := s.run(ctx, l)
		if err != nil {
			return err
		}
		each(o)
		ended := o.Tests(func(e run.Ending) bool { return e != run.Running })
		if o.Complete || o.Endings[run.OutsideTests] != run.Running || len(without(ended, l.except)) == 0 {
			return nil
		}
		l.except = union(l.except, ended)
	}
}
