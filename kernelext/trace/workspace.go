package trace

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
)

// A short build need not collect garbage.
var goEnv = []string{"GOGC=off", "GOMEMLIMIT=512MiB"}

// workspace is a program that compiles, in the user's module or in one of its own.
type workspace struct {
	*program
	*load.Module
	main     *syntax.File
	dir      string // temporary
	inModule bool
	siblings []string // other files of its package
	flags    []string // the user's, with those of GOFLAGS
	// earlyOutput is the compiler's, by its flags. Loading may show that others are needed.
	earlyOutput map[string]string

	mu       sync.Mutex
	overlays []*load.Overlay
}

// loadWorkspace compiles the code. Where a name is undefined, it looks further: in
// the other files of the package, and in other standard packages of the same name.
func loadWorkspace(ctx context.Context, text string, o Options) (*workspace, error) {
	w, err := loadAs(ctx, text, o, nil, false)
	if bad := (*CompileError)(nil); errors.As(err, &bad) && strings.Contains(bad.Message, "undefined") {
		siblings := o.siblings(ctx)
		if _, qualified := strings.CutPrefix(bad.Message, "undefined: "); qualified && strings.Contains(bad.Message, ".") || len(siblings) > 0 {
			return loadAs(ctx, text, o, siblings, true)
		}
	}
	return w, err
}

func loadAs(ctx context.Context, text string, o Options, siblings []string, bySymbols bool) (w *workspace, err error) {
	w = &workspace{siblings: siblings, flags: slices.Concat(strings.Fields(os.Getenv("GOFLAGS")), o.BuildFlags)}
	if w.program, err = prepare(text, bySymbols); err != nil {
		return nil, err
	}
	if w.dir, err = os.MkdirTemp("", "slicelab-trace-"); err != nil {
		return nil, err
	}
	if err := w.open(ctx, o); err != nil {
		w.remove()
		return nil, w.explain(err)
	}
	return w, nil
}

func (w *workspace) open(ctx context.Context, o Options) (err error) {
	config := load.Config{Env: slices.Concat(goEnv, o.env), BuildFlags: append(slices.Clone(o.BuildFlags), "-buildvcs=false", w.gcflags(reportFlags))}
	if !w.hasFlag("ldflags") { // it is given when loading too, so that the plain build finds the program compiled
		config.BuildFlags = append(config.BuildFlags, "-ldflags=-s")
	}
	config.Meanwhile = w.compileEarly(ctx, w.gcflags(reportFlags))
	name := "main.go"
	if err = load.ErrNoModule; o.Dir != "" {
		name = "slicelab-traced.go"
		err = w.openInModule(ctx, config, o, name)
	}
	if w.inModule = err == nil; errors.Is(err, load.ErrNoModule) {
		name = "main.go"
		err = w.openAlone(ctx, config)
	}
	if err != nil {
		return err
	}
	i := slices.IndexFunc(w.Files, func(f *load.File) bool { return f.Path == filepath.Join(w.Dir, name) })
	if i < 0 {
		return errors.New("a program that uses cgo, or syntax newer than this slicelab, cannot be traced")
	}
	w.main = syntax.New(w.Files[i])
	return nil
}

func (w *workspace) openInModule(ctx context.Context, config load.Config, o Options, name string) (err error) {
	if config.Dir, err = filepath.Abs(o.Dir); err != nil {
		return err
	}
	if config.Dir, err = filepath.EvalSymlinks(config.Dir); err != nil {
		return err
	}
	for _, file := range append([]string{name}, w.siblings...) {
		config.Patterns = append(config.Patterns, filepath.Join(config.Dir, filepath.Base(file)))
	}
	config.Sources = map[string][]byte{config.Patterns[0]: []byte(w.source)}
	w.Module, err = load.Packages(ctx, config)
	return err
}

func (w *workspace) openAlone(ctx context.Context, config load.Config) (err error) {
	config.Dir, config.Patterns = filepath.Join(w.dir, "module"), []string{"."}
	if err := os.Mkdir(config.Dir, 0o700); err != nil {
		return err
	}
	for _, file := range w.siblings {
		if err := os.Symlink(file, filepath.Join(config.Dir, "with-"+filepath.Base(file))); err != nil {
			return err
		}
	}
	w.Module, err = load.Program(ctx, config, []byte(w.source))
	return err
}

// explain puts an error in the user's code on the user's line.
func (w *workspace) explain(err error) error {
	if bad := (*load.BuildError)(nil); errors.As(err, &bad) && filepath.Base(bad.File) == sourceName {
		return w.errorAt(bad.Line, bad.Message)
	}
	return err
}

func (w *workspace) remove() {
	for _, overlay := range w.overlays {
		overlay.Close()
	}
	_ = os.RemoveAll(w.dir) // there is nothing to do if it fails
}

func (w *workspace) fetched() (versions []string) {
	for p := range packages.Postorder(w.Packages) {
		if !w.inModule && p.Module != nil && !p.Module.Main {
			versions = append(versions, p.Module.Path+"@"+p.Module.Version)
		}
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}
