package blame

import (
	"context"
	"go/ast"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

// suite is the tests of one package.
type suite struct {
	runner   *trial.Runner
	progress *progress
	pkg      *packages.Package
	scope    scope
	patience time.Duration // with a test as written

	// What a run as written has shown.
	tests, passing []string
	limits         run.Limits

	brokenBy map[string][]string // see broken
}

func (s *suite) report(stage Stage, test string) {
	s.progress.report(Progress{Stage: stage, Package: s.pkg.PkgPath, Test: test})
}

// allBut returns the tests to leave out, so that only these run.
func (s *suite) allBut(tests ...string) []string {
	return slices.Concat(s.scope.unreached[s.pkg.Dir], xslices.Without(s.tests, tests))
}

// sweep runs some of the tests, each to its end.
func (s *suite) sweep(ctx context.Context, l trial.Launch, tests []string, each func(*trial.Outcome)) error {
	if len(tests) == 0 {
		return nil
	}
	l.Except, l.Limits = s.allBut(tests...), s.limits
	return s.runner.Sweep(ctx, s.pkg, l, each)
}

// broken returns the tests that pass as written, and fail with some diffs.
// Such a cure ends sharing that a test relies on.
func (s *suite) broken(ctx context.Context, diffs []*cure.Site) (names []string, err error) {
	if known, ok := s.brokenBy[trial.Key(diffs)]; ok {
		return known, nil
	}
	cured := trial.Launch{Version: trial.Version{Diffs: diffs}}
	var failed []string
	if err := s.sweep(ctx, cured, s.passing, func(o *trial.Outcome) { failed = append(failed, o.Tests(run.Ending.Bad)...) }); err != nil {
		return nil, err
	}
	for _, name := range failed {
		t := s.suspect(name, nil)
		if name != run.OutsideTests && !s.countsAllocations(name) && t.isSteady(ctx, cured, false, rounds/2) && t.isSteady(ctx, trial.Launch{}, true, rounds/2) {
			names = append(names, name)
		}
		if t.err != nil {
			return nil, t.err
		}
	}
	if s.brokenBy == nil {
		s.brokenBy = map[string][]string{}
	}
	s.brokenBy[trial.Key(diffs)] = names
	return names, nil
}

// countsAllocations reports whether a test, or a helper that it calls, would notice the one that a cure may well add.
func (s *suite) countsAllocations(test string) bool {
	texts := map[string]string{}
	for _, f := range s.runner.Module.Files {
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
