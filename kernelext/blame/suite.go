package blame

import (
	"go/ast"
	"regexp"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

// suite is the tests of one package.
type suite struct {
	*session
	pkg *packages.Package

	// What the survey has shown.
	tests, passing []string
	limits         run.Limits // that a run as written stays well within
	suspects       []*suspect
	ran, grown     []*cure.Site
	seen           []freedom.Event

	brokenBy map[string][]string // see broken
}

func (s *suite) report(stage Stage, test string) {
	s.tell(Progress{Stage: stage, Package: s.pkg.PkgPath, Test: test})
}

// launch runs the tests once. After an error it returns an outcome in which nothing ran.
func (s *suite) launch(l trial.Launch) *trial.Outcome {
	l.Except = xslices.Union(l.Except, s.unreached[s.pkg.Dir])
	if s.err() == nil {
		o, err := s.Run(s.ctx, s.pkg, l)
		if err == nil {
			return o
		}
		s.fail(err)
	}
	return &trial.Outcome{Transcript: &run.Transcript{}}
}

// sweep runs all the tests of a launch. A test that takes the process down is no reason to leave out those after it.
func (s *suite) sweep(l trial.Launch) (outcomes []*trial.Outcome) {
	for {
		o := s.launch(l)
		outcomes = append(outcomes, o)
		ended := xslices.Without(o.Tests(func(e run.Ending) bool { return e != run.Running }), l.Except)
		if o.Complete || o.Endings[run.OutsideTests] != run.Running || len(ended) == 0 {
			return outcomes
		}
		l.Except = append(ended, l.Except...)
	}
}

// rerun is a sweep of some of the tests that have run as written.
func (s *suite) rerun(l trial.Launch, tests []string) []*trial.Outcome {
	if len(tests) == 0 {
		return nil
	}
	l.Except, l.Limits = xslices.Without(s.tests, tests), s.limits
	return s.sweep(l)
}

// testsThat returns those whose ending in some runs is wanted.
func testsThat(wanted func(run.Ending) bool, outcomes []*trial.Outcome) (names []string) {
	for _, o := range outcomes {
		names = xslices.Union(names, o.Tests(wanted))
	}
	return names
}

func passed(e run.Ending) bool { return e == run.Passed }

func withDiffs(sites []*cure.Site) (l trial.Launch) {
	l.Diffs = sites
	return l
}

// broken returns the tests that pass as written, and fail with some diffs.
// Such a fix ends sharing that a test relies on.
func (s *suite) broken(diffs []*cure.Site) []string {
	key, fixed := trial.Key(diffs), withDiffs(diffs)
	if _, known := s.brokenBy[key]; !known {
		s.brokenBy[key] = xslices.Filter(testsThat(run.Ending.Bad, s.rerun(fixed, s.passing)), func(name string) bool {
			return name != run.OutsideTests && !s.countsAllocations(name) &&
				s.suspect(name).dependsOn(fixed, trial.Launch{})
		})
	}
	return s.brokenBy[key]
}

// countsAllocations reports whether a test, or a helper that it calls, would notice the one that a fix may well add.
func (s *suite) countsAllocations(test string) bool {
	texts := map[string]string{}
	for _, f := range s.Module.Files {
		for _, decl := range f.Syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && f.IsTest() && f.Package.Dir == s.pkg.Dir {
				texts[fn.Name.Name] += f.Text(fn)
			}
		}
	}
	for name, text := range texts {
		if counting.MatchString(text) && strings.Contains(texts[test], name+"(") {
			return true
		}
	}
	return false
}

var counting = regexp.MustCompile(`\b(AllocsPerRun|AllocsPerOp|ReadMemStats)\(`)

func isExample(test string) bool { return strings.HasPrefix(test, "Example") }
