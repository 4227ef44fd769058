package cure_test

import (
	"flag"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/testenv"
)

var corpus = flag.String("corpus", "bufio bytes slices go/parser log/slog regexp/syntax text/template",
	"the packages to rewrite, such as 'std golang.org/x/tools/go/...'")

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// Whatever others wrote still has the right types with every switch, and with
// every fix in its new and its old wording.
func TestRewrittenCodeHasTheRightTypes(t *testing.T) {
	m := testenv.Must(load.Packages(t.Context(), load.Config{Patterns: strings.Fields(*corpus)}))
	sites := cure.Find(m.Files...)
	switched := testenv.Must(cure.Overlay(m, cure.Switches(m, sites)))
	versions := map[string]map[string][]byte{"switched": switched, "cured": cure.Cured(sites...)}
	for _, f := range m.Files {
		f.Go = "go1.15"
	}
	versions["fixed for Go 1.15"] = cure.Cured(sites...)

	hookPath, hookDir := m.NewPackage("slicelabhook")
	fset, others := token.NewFileSet(), importer.Default()
	hookFile := testenv.Must(parser.ParseFile(fset, "hook.go", switched[hookDir+"/hook.go"], 0))
	hook := testenv.Must((&types.Config{Importer: others}).Check(hookPath, fset, []*ast.File{hookFile}, nil))
	for _, p := range m.Packages {
		imports := importerFunc(func(path string) (*types.Package, error) {
			if path == hookPath {
				return hook, nil
			}
			if found := imported(p, path); found != nil && (found.Complete() || path != "slices") {
				return found, nil
			}
			return others.Import(path)
		})
		for version, files := range versions {
			config := types.Config{Importer: imports, Error: func(err error) { t.Errorf("%s: %v", version, err) }}
			if syntax := parseAgain(t, fset, p, files); syntax != nil {
				_, _ = config.Check(p.PkgPath, fset, syntax, nil)
			}
		}
	}
	for _, site := range sites {
		if written, cured := site.Lines(); written == cured {
			t.Errorf("%s:%d: the fix changes nothing", site.File.Name, site.Line)
		}
	}
	if t.Logf("%d sites in %d files", len(sites), len(m.Files)); len(sites) < 100 {
		t.Error("too few sites to prove much")
	}
}

// imported finds a package among those that p was checked against.
func imported(p *packages.Package, path string) *types.Package {
	if p.Imports[path] != nil {
		path = p.Imports[path].PkgPath
	}
	for _, direct := range p.Types.Imports() {
		for _, found := range append(direct.Imports(), direct) {
			if found.Path() == path {
				return found
			}
		}
	}
	return nil
}

// parseAgain returns nil if no file of the package has changed.
func parseAgain(t *testing.T, fset *token.FileSet, p *packages.Package, files map[string][]byte) (syntax []*ast.File) {
	changed := false
	for _, path := range p.CompiledGoFiles {
		var source any
		if files[path] != nil {
			source, changed = files[path], true
		}
		file, err := parser.ParseFile(fset, path, source, 0)
		if err != nil {
			t.Error(err)
		}
		syntax = append(syntax, file)
	}
	if !changed {
		return nil
	}
	return syntax
}
