package blame

import (
	"context"
	"go/ast"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/kernelext/blame/internal/since"
)

// scope is the part of a module that a search tries.
type scope struct {
	packages  []*packages.Package // whose tests run
	unreached map[string][]string // the tests that do not, by folder
	changes   since.Changes       // nil for all of the code
	since     *Since
}

func (s *scope) holds(f *load.File, n ast.Node) bool { return s.changes == nil || s.changes.Hold(f, n) }

func (s *scope) load(ctx context.Context, o Options, buildFlags []string) (m *load.Module, err error) {
	var base since.Base
	if o.Since != "" {
		if base, err = since.Find(ctx, o.Dir, o.Since); err != nil {
			return nil, err
		}
	}
	if len(o.Packages) == 0 {
		o.Packages = []string{"./..."}
	}
	m, err = load.Packages(ctx, load.Config{
		Dir: o.Dir, Patterns: o.Packages, Tests: true, BuildFlags: buildFlags,
		Dependencies: o.Dependencies, Changed: slices.Collect(maps.Keys(base)),
	})
	if err != nil {
		return nil, err
	}
	if o.Since == "" {
		s.packages = m.Tested
		return m, nil
	}
	s.changes = base.Compare(m.Files)
	reaching, unreached := s.changes.Tests(m.Files)
	s.unreached, s.since = unreached, &Since{Ref: o.Since, Functions: s.changes.Functions()}
	for _, p := range m.Tested {
		if tests := len(reaching[p.Dir]); tests > 0 {
			s.packages = append(s.packages, p)
			s.since.Tests += tests
		}
	}
	return m, nil
}
