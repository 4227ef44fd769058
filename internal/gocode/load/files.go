package load

import (
	"cmp"
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"
)

// File is a source file with its types.
//
// The compiler has accepted it, but that may be newer than the type checker in
// this program. So an expression may have no type: callers pass over those.
type File struct {
	Path    string // absolute
	Name    string // relative to the module's root, with slashes; path@version/file in the module cache
	Source  []byte
	Syntax  *ast.File
	Fset    *token.FileSet
	Info    *types.Info
	Types   *types.Package
	Package *packages.Package
	Go      string // the go line of its module, as "go1.21"
	// Downloaded is set for a file in the module cache, where nobody may patch it.
	Downloaded bool
}

// IsTest reports whether this is a _test.go file.
func (f *File) IsTest() bool { return IsTestFile(f.Path) }

// IsTestFile is [File.IsTest] for a name.
func IsTestFile(name string) bool { return strings.HasSuffix(name, "_test.go") }

// Offset returns the index in Source of a position.
func (f *File) Offset(pos token.Pos) int { return int(pos - f.Syntax.FileStart) }

// Line returns the line of a position, whatever //line comments say.
func (f *File) Line(pos token.Pos) int { return f.Fset.PositionFor(pos, false).Line }

// Text returns the source of a node.
func (f *File) Text(n ast.Node) string { return string(f.Source[f.Offset(n.Pos()):f.Offset(n.End())]) }

// goModPath is the go.mod of the main module. A workspace has several.
func (m *Module) goModPath() string {
	if mod := m.Packages[0].Module; m.inWorkspace() && mod != nil && mod.Main {
		return mod.GoMod
	}
	return filepath.Join(m.Root, "go.mod")
}

func (m *Module) readGoMod() error {
	text, err := os.ReadFile(m.goModPath())
	if err != nil {
		return err
	}
	parsed, err := modfile.ParseLax(m.goModPath(), text, nil)
	if err != nil {
		return err
	}
	m.Path, m.Go = modfile.ModulePath(text), goWithoutLine
	if parsed.Go != nil {
		m.Go = "go" + parsed.Go.Version
	}
	return nil
}

// goWithoutLine is what the go command assumes if go.mod has no go line.
const goWithoutLine = "go1.16"

// NewPackage returns the import path and the folder for a package that an
// overlay adds to the main module. Any package in the build can import it.
func (m *Module) NewPackage(name string) (path, dir string) {
	return strings.TrimPrefix(m.Path+"/"+name, "std/"), filepath.Join(filepath.Dir(m.goModPath()), name)
}

func (m *Module) readFiles(ctx context.Context, wanted []*packages.Package) error {
	// A package is listed again for each test that rebuilds it. The variant with
	// the most files has them all.
	slices.SortStableFunc(wanted, func(a, b *packages.Package) int {
		return cmp.Or(cmp.Compare(a.PkgPath, b.PkgPath), len(b.GoFiles)-len(a.GoFiles))
	})
	wanted = slices.CompactFunc(wanted, func(a, b *packages.Package) bool { return a.PkgPath == b.PkgPath })
	files := make([][]*File, len(wanted))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range wanted {
		group.Go(func() (err error) {
			if err = context.Cause(ctx); err == nil {
				files[i], err = m.check(p)
			}
			return err
		})
	}
	err := group.Wait()
	m.Files = slices.Concat(files...)
	slices.SortFunc(m.Files, func(a, b *File) int { return cmp.Compare(a.Name, b.Name) })
	for i, p := range wanted {
		for _, path := range p.GoFiles {
			if !slices.ContainsFunc(files[i], func(f *File) bool { return f.Path == path }) {
				m.Unread = append(m.Unread, m.name(path))
			}
		}
	}
	return err
}

func (m *Module) check(p *packages.Package) (files []*File, err error) {
	for _, path := range p.CompiledGoFiles {
		source, err := m.source(path)
		if err != nil {
			return nil, err
		}
		syntax, err := parser.ParseFile(m.Fset, path, source,
			parser.ParseComments|parser.SkipObjectResolution|parser.AllErrors)
		p.Syntax = append(p.Syntax, syntax)
		if isReadable(err) && slices.Contains(p.GoFiles, path) {
			files = append(files, &File{Path: path, Name: m.name(path), Source: source, Syntax: syntax, Fset: m.Fset,
				Package: p, Go: m.goLine(p), Downloaded: strings.HasPrefix(path, m.moduleCache())})
		}
	}
	info, read, unreadable := newInfo(), map[string]*types.Package{}, false
	p.Types = m.typeCheck(p, p.Syntax, info, func(imported *packages.Package) (*types.Package, error) {
		exported, err := m.readExport(imported, read)
		unreadable = unreadable || err != nil
		return exported, err
	})
	if unreadable {
		info = newInfo()
		p.Types = m.typeCheck(p, p.Syntax, info, m.readSource)
	}
	for _, f := range files {
		f.Info, f.Types = info, p.Types
	}
	return files, nil
}

// isReadable reports whether a parser's error leaves the syntax tree whole.
func isReadable(err error) bool {
	list, _ := errors.AsType[scanner.ErrorList](err)
	return !slices.ContainsFunc(list, func(e *scanner.Error) bool {
		return e.Msg != "method must have no type parameters"
	})
}

func (m *Module) source(path string) ([]byte, error) {
	if source, ok := m.Sources[path]; ok {
		return source, nil
	}
	return os.ReadFile(path)
}

func newInfo() *types.Info {
	return &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Scopes:     map[ast.Node]*types.Scope{},
		Implicits:  map[ast.Node]types.Object{},
		Instances:  map[*ast.Ident]types.Instance{},
	}
}

func (m *Module) goLine(p *packages.Package) string {
	switch {
	case p.Module == nil: // the standard library, or files named one by one
		return m.Go
	case p.Module.GoVersion == "":
		return goWithoutLine
	}
	return "go" + p.Module.GoVersion
}

func (m *Module) name(path string) string {
	if cached, ok := strings.CutPrefix(path, m.moduleCache()); ok {
		return filepath.ToSlash(cached)
	}
	if relative, err := filepath.Rel(m.Root, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}

func (m *Module) moduleCache() string { return m.env.GOMODCACHE + string(filepath.Separator) }
