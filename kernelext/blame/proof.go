package blame

import (
	"context"
	"errors"
	"go/ast"
	"math/bits"
	"regexp"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/run"
)

// rounds is how often a test must fail without a diff, and pass with it. With the
// runs before those, a test that fails at random is blamed less than once in 10,000.
const rounds = 6

// prove builds the tests with the diff itself, and no switch in its place.
func (t *suspect) prove(ctx context.Context, found []*cure.Site) Verdict {
	t.report(Progress{Stage: Proving, Package: t.path, Test: t.name})
	if t.passes(t.attempt(ctx, launch{binary: t.switched[t.path], setting: cure.Setting{Spare: t.spare, Sham: found}})) {
		return NoCure // the test counts the cure's allocation, or is flaky
	}
	before, after := launch{binary: t.plain[t.path]}, launch{}
	if t.latent {
		before = t.switchedWith(nil)
		after.setting = before.setting
	}
	var err error
	if after.binary, err = t.buildCured(ctx, t.path, found, after.setting.Spare); err != nil {
		if _, ok := errors.AsType[*load.BuildError](err); !ok {
			t.err = err
		}
		return NoCure
	}
	if verdict := t.alternate(ctx, before, after); verdict != blamed {
		return verdict
	}
	if t.breaksOthers(ctx, after.binary) || t.err != nil {
		return NoCure
	}
	return blamed
}

// alternate runs both versions in the Thue–Morse order, which has no period that
// a test's own state, such as a counter in a file, could fall in with.
func (t *suspect) alternate(ctx context.Context, before, after launch) Verdict {
	for i := range 2 * rounds {
		switch cured := bits.OnesCount(uint(i))%2 == 0; {
		case !cured && t.passes(t.attempt(ctx, before)):
			return Flaky
		case cured && !t.passes(t.attempt(ctx, after)):
			if i == 0 { // perhaps the diff does not do what its switch did
				return NoCure
			}
			return Flaky
		}
	}
	return blamed
}

// breaksOthers reports whether a cure fails a test that passes as written. Such a
// cure ends some sharing that is meant.
func (t *suspect) breaksOthers(ctx context.Context, binary string) bool {
	broken, known := t.brokenBy[binary]
	if !known && len(t.passing) > 0 && t.err == nil {
		t.err = t.sweep(ctx, launch{binary: binary, except: t.notPassing(), limits: t.limits}, func(o *outcome) {
			for _, name := range without(o.Tests(run.Ending.Bad), []string{run.OutsideTests}) {
				broken = broken || !t.dependsOnAllocation(name) && t.isBrokenBy(ctx, name, binary)
			}
		})
		t.brokenBy[binary] = broken
	}
	return broken
}

func (t *suspect) isBrokenBy(ctx context.Context, name, binary string) bool {
	other := &suspect{suite: t.suite, name: name, within: t.limits}
	return !other.changesItsMind(ctx, launch{binary: binary}, false, rounds/2) && !other.changesItsMind(ctx, launch{binary: t.plain[t.path]}, true, rounds/2)
}

// dependsOnAllocation reports whether a test counts allocations, of which a cure may well add one.
func (s *suite) dependsOnAllocation(test string) bool {
	return slices.ContainsFunc(s.module.Files, func(f *load.File) bool { return f.Package.Dir == s.dir && countsAllocations(f, test) })
}

var counting = regexp.MustCompile(`\b(AllocsPerRun|AllocsPerOp|ReadMemStats)\(`)

func countsAllocations(f *load.File, test string) bool {
	return slices.ContainsFunc(f.Syntax.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && fn.Name.Name == test && counting.MatchString(f.Text(fn))
	})
}
