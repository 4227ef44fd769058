// Package program loads the code that is to be traced, and builds and runs versions of it.
package program

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/trace/internal/snippet"
)

// A short build need not collect garbage.
var goEnv = []string{"GOGC=off", "GOMEMLIMIT=512MiB"}

// Config says where code is, and how to build it.
type Config struct {
	Dir        string // a folder in the module that the code uses, if any
	File       string // the one that the code was read from; it may need the others of its package
	WorkDir    string // it runs in a copy of this folder, or else in an empty one
	BuildFlags []string
	Env        []string        // added to that of the go command
	Test       *load.TestFlags // set if tests are to run
}

// Program is code that compiles, in the user's module or in one of its own.
type Program struct {
	Module   *load.Module
	Snippet  *snippet.Snippet // nil for a package
	Code     *syntax.File     // all the files that are followed
	InModule bool
	Scratch  string // a temporary folder
	// Unfollowed is the packages and files of the user's own that run, and are not in Code.
	Unfollowed []string

	config   Config
	siblings []string // other files of the snippet's package
	flags    []string // the user's, with those of GOFLAGS
	// earlyOutput is the compiler's, by its flags. Loading may show that others are needed.
	earlyOutput map[string]string
	byPath      func() map[string]*load.File
	plain       struct {
		sync.Once
		binary, printed string
		err             error
	}

	mu       sync.Mutex
	overlays []*load.Overlay
}

func newProgram(c Config) (p *Program, err error) {
	p = &Program{config: c, flags: slices.Concat(strings.Fields(os.Getenv("GOFLAGS")), c.BuildFlags)}
	p.byPath = sync.OnceValue(p.indexPaths)
	p.Scratch, err = os.MkdirTemp("", "slicelab-trace-")
	return p, err
}

// Load compiles a snippet. Where a name is undefined, it looks further: in
// the other files of the package, and in other standard packages of the same name.
func Load(ctx context.Context, text string, c Config) (*Program, error) {
	p, err := loadAs(ctx, text, c, nil, false)
	if bad := (*snippet.CompileError)(nil); errors.As(err, &bad) && strings.Contains(bad.Message, "undefined") {
		siblings := c.siblings(ctx)
		if _, qualified := strings.CutPrefix(bad.Message, "undefined: "); qualified &&
			strings.Contains(bad.Message, ".") || len(siblings) > 0 {
			return loadAs(ctx, text, c, siblings, true)
		}
	}
	return p, err
}

func loadAs(ctx context.Context, text string, c Config, siblings []string, bySymbols bool) (*Program, error) {
	prepared, err := snippet.Prepare(text, bySymbols)
	if err != nil {
		return nil, err
	}
	p, err := newProgram(c)
	if err != nil {
		return nil, err
	}
	p.Snippet, p.siblings = prepared, siblings
	if err := p.open(ctx); err != nil {
		p.Close()
		return nil, p.explain(err)
	}
	return p, nil
}

func (p *Program) loadConfig() load.Config {
	config := load.Config{Env: slices.Concat(goEnv, p.config.Env),
		BuildFlags: slices.Concat(p.config.BuildFlags, []string{"-buildvcs=false"}, p.gcflags(reportFlags))}
	if !p.HasFlag("ldflags") { // it is given when loading too, so that the plain build finds the program compiled
		config.BuildFlags = append(config.BuildFlags, "-ldflags=-s")
	}
	return config
}

func (p *Program) open(ctx context.Context) (err error) {
	config, name := p.loadConfig(), "slicelab-traced.go"
	config.Meanwhile = p.compileEarly(ctx, p.gcflags(reportFlags)[0])
	if err = load.ErrNoModule; p.config.Dir != "" {
		err = p.openInModule(ctx, config, name)
	}
	if p.InModule = err == nil; errors.Is(err, load.ErrNoModule) {
		name, err = "main.go", p.openAlone(ctx, config)
	}
	if err != nil {
		return err
	}
	i := slices.IndexFunc(p.Module.Files, func(f *load.File) bool {
		return f.Path == filepath.Join(p.Module.Dir, name)
	})
	if i < 0 {
		return errUnreadable
	}
	main := p.Module.Files[i]
	var others []*load.File
	for _, f := range p.Module.Files {
		if f.Package != main.Package && !slices.Contains(p.Unfollowed, f.Package.PkgPath) {
			p.Unfollowed = append(p.Unfollowed, f.Package.PkgPath)
		} else if f.Package == main.Package && f != main {
			others = append(others, f)
		}
	}
	p.Code = syntax.New(main, others...)
	return nil
}

const siblingPrefix = "with-"

func (p *Program) openInModule(ctx context.Context, config load.Config, name string) (err error) {
	if config.Dir, err = filepath.Abs(p.config.Dir); err != nil {
		return err
	}
	if config.Dir, err = filepath.EvalSymlinks(config.Dir); err != nil {
		return err
	}
	for _, file := range append([]string{name}, p.siblings...) {
		config.Patterns = append(config.Patterns, filepath.Join(config.Dir, filepath.Base(file)))
	}
	config.Sources = map[string][]byte{config.Patterns[0]: []byte(p.Snippet.Source)}
	p.Module, err = load.Packages(ctx, config)
	return err
}

func (p *Program) openAlone(ctx context.Context, config load.Config) (err error) {
	config.Dir, config.Patterns = filepath.Join(p.Scratch, "module"), []string{"."}
	if err := os.Mkdir(config.Dir, 0o700); err != nil {
		return err
	}
	for _, file := range p.siblings {
		if err := os.Symlink(file, filepath.Join(config.Dir, siblingPrefix+filepath.Base(file))); err != nil {
			return err
		}
	}
	p.Module, err = load.Program(ctx, config, []byte(p.Snippet.Source))
	return err
}

// explain lists the errors in the user's code, on the user's lines.
func (p *Program) explain(err error) error {
	first, ok := errors.AsType[*load.BuildError](err)
	if !ok {
		return err
	}
	return errors.Join(xslices.Map(append([]*load.BuildError{first}, first.More...), func(bad *load.BuildError) error {
		if p.Snippet != nil && filepath.Base(bad.File) == snippet.FileName {
			return p.Snippet.ErrorAt(bad.Line, bad.Message)
		}
		return bad
	})...)
}

// Close removes all that was built.
func (p *Program) Close() {
	for _, overlay := range p.overlays {
		overlay.Close()
	}
	_ = os.RemoveAll(p.Scratch) // there is nothing to do if it fails
}

// Fetched returns the modules that code in no module has imported, as path@version.
func (p *Program) Fetched() (versions []string) {
	for pkg := range packages.Postorder(p.Module.Packages) {
		if !p.InModule && pkg.Module != nil && !pkg.Module.Main {
			versions = append(versions, pkg.Module.Path+"@"+pkg.Module.Version)
		}
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}
