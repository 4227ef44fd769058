// Package load loads a user's module and builds changed versions of it
// through an overlay, so that none of its files is ever edited.
package load

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
	"github.com/slicelab/slicelab/sim"
)

// LooseFiles is the import path of a package that was named by its files.
const LooseFiles = "command-line-arguments"

// Config says what to load.
type Config struct {
	Dir        string   // where the go command runs; "" is the current folder
	Patterns   []string // packages, or the files of one; none means "."
	Tests      bool
	BuildFlags []string // such as -tags=x or -race
	Env        []string // added to the environment of every go command
	// Dependencies are import paths outside the module whose files are wanted
	// too. Each takes in the packages below it.
	Dependencies []string
	// Changed are absolute paths. A dependency whose module holds one, as a replaced module can, is wanted too.
	Changed []string
	// Sources stand in for the files at these absolute paths, which need not
	// exist: when loading, and beneath every overlay.
	Sources map[string][]byte
	// Meanwhile runs beside the loading, which waits for it. Its module can be built, and has no packages or files.
	Meanwhile func(*Module)
}

// Module is a module or a workspace that compiles.
type Module struct {
	Config        // with Dir made absolute
	Root   string // the folder of go.mod, or of go.work if Dir is in no module
	Path   string // the module path; in a workspace, that of the first package's module
	Go     string // its go line, as "go1.21"
	Target sim.Target
	Fset   *token.FileSet
	// Packages are those that the patterns match, without their test variants.
	// Their Imports are filled in, and their types are not: see Files.
	Packages []*packages.Package
	// Tested are the Packages that have test files, if tests were loaded.
	Tested []*packages.Package
	// Files are those of the matched packages, of what they import from the same
	// module or workspace, and of the Dependencies: each once, sorted by name.
	// Files that use cgo, or syntax that is newer than this program, are left out.
	Files []*File
	// Unread names the files that are left out.
	Unread []string

	env        goEnv
	testFlags  []string // those of GOFLAGS that are for a test binary
	fromSource sync.Map // see readSource
}

const listed = packages.NeedName | packages.NeedFiles | packages.NeedCompiledGoFiles | packages.NeedImports |
	packages.NeedDeps | packages.NeedModule | packages.NeedExportFile | packages.NeedForTest

// Packages compiles the packages and reads their types. If they do not compile, the
// error is a [*BuildError].
func Packages(ctx context.Context, c Config) (*Module, error) {
	m := &Module{Config: c, Fset: token.NewFileSet()}
	if err := m.locate(ctx); err != nil {
		return nil, err
	}
	if err := m.spreadOverWorkspace(ctx); err != nil {
		return nil, err
	}
	var beside sync.WaitGroup
	defer beside.Wait()
	if located := (&Module{Config: m.Config, Root: m.Root, Target: m.Target, env: m.env}); c.Meanwhile != nil {
		beside.Go(func() { c.Meanwhile(located) })
	}
	roots, err := m.list(ctx)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	m.sortRoots(roots)
	if len(m.Packages) == 0 {
		return nil, fmt.Errorf("no Go package matches %s in %s", strings.Join(m.Patterns, " "), m.Dir)
	}
	wanted, err := m.wanted(roots)
	if err != nil {
		return nil, err
	}
	return m, m.readFiles(ctx, wanted)
}

func (m *Module) list(ctx context.Context) ([]*packages.Package, error) {
	scratch, err := os.MkdirTemp("", "slicelab-load-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch) // an interrupted go command leaves its work behind
	env := append(slices.Clone(m.Env), "GOTMPDIR="+scratch, "GOPACKAGESDRIVER=off")
	if m.Tests && m.Sources == nil {
		// Tests can take long to compile, and go/packages would leave the compilers
		// running if ctx ended. It reports any error below.
		_, _ = gotool.Output(ctx, m.Dir, env, slices.Concat([]string{"list", "-e", "-export", "-test", "-f="},
			m.BuildFlags, []string{"--"}, m.Patterns)...)
	}
	roots, err := packages.Load(&packages.Config{
		Context: ctx, Mode: listed, Dir: m.Dir, Tests: m.Tests, BuildFlags: m.BuildFlags, Overlay: m.Sources,
		Env: append(goEnviron(), env...),
	}, m.Patterns...)
	if err != nil {
		return nil, m.explain(err.Error())
	}
	for p := range packages.Postorder(roots) {
		if len(p.Errors) > 0 {
			return nil, m.explain(strings.TrimPrefix(p.Errors[0].Error(), "-: "))
		}
	}
	return roots, nil
}

func (m *Module) sortRoots(roots []*packages.Package) {
	tested := map[string]bool{}
	for _, p := range roots {
		tested[p.ForTest] = true
	}
	for _, p := range roots {
		if path, isMain := strings.CutSuffix(p.ID, ".test"); p.ForTest != "" || isMain && tested[path] {
			continue
		}
		m.Packages = append(m.Packages, p)
		if tested[p.PkgPath] {
			m.Tested = append(m.Tested, p)
		}
	}
}

// wanted returns the packages whose files are to be read.
func (m *Module) wanted(roots []*packages.Package) (wanted []*packages.Package, err error) {
	matched := map[string]bool{}
	for _, p := range m.Packages {
		matched[p.PkgPath], matched[p.PkgPath+"_test"] = true, true
	}
	for p := range packages.Postorder(roots) {
		own := p.Module != nil && (p.Module.Main || m.hasChanged(p.Module))
		asked := slices.ContainsFunc(m.Dependencies, func(path string) bool { return isBelow(p, path) })
		if matched[p.PkgPath] || asked || own && !strings.HasSuffix(p.ID, ".test") {
			wanted = append(wanted, p)
		}
	}
	for _, path := range m.Dependencies {
		if !slices.ContainsFunc(wanted, func(p *packages.Package) bool { return isBelow(p, path) }) {
			return nil, fmt.Errorf("these packages do not depend on %s", path)
		}
	}
	return wanted, m.readGoMod()
}

func (m *Module) hasChanged(mod *packages.Module) bool {
	holds := func(path string) bool { return strings.HasPrefix(path, mod.Dir+string(os.PathSeparator)) }
	return mod.Replace != nil && mod.Dir != "" && slices.ContainsFunc(m.Changed, holds)
}

func isBelow(p *packages.Package, path string) bool {
	return strings.HasPrefix(p.PkgPath+"/", strings.TrimSuffix(strings.TrimSuffix(path, "..."), "/")+"/")
}
