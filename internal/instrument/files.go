package instrument

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/gcexportdata"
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
}

// IsTest reports whether this is a _test.go file.
func (f *File) IsTest() bool { return strings.HasSuffix(f.Path, "_test.go") }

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
	return err
}

func (m *Module) check(p *packages.Package) (files []*File, err error) {
	p.Fset, p.TypesSizes, p.TypesInfo = m.Fset, types.SizesFor("gc", m.Target.Arch), newInfo()
	p.Types = types.NewPackage(p.PkgPath, p.Name)
	for _, path := range p.CompiledGoFiles {
		source, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		syntax, err := parser.ParseFile(m.Fset, path, source, parser.ParseComments|parser.SkipObjectResolution|parser.AllErrors)
		p.Syntax = append(p.Syntax, syntax)
		if err == nil && slices.Contains(p.GoFiles, path) {
			files = append(files, &File{path, m.name(path), source, syntax, m.Fset, p.TypesInfo, p.Types, p, m.goLine(p)})
		}
	}
	imports := &importer{from: p, fset: m.Fset, read: map[string]*types.Package{}}
	config := &types.Config{Importer: imports, Sizes: p.TypesSizes, Error: func(error) {}}
	_ = types.NewChecker(config, m.Fset, p.Types, p.TypesInfo).Files(p.Syntax) // the compiler is the judge
	if imports.err != nil {
		return nil, fmt.Errorf("slicelab was built with %s, and must be built again to read code for Go %v", runtime.Version(), m.Target.Go)
	}
	return files, nil
}

func newInfo() *types.Info {
	return &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{},
		Implicits: map[ast.Node]types.Object{}, Instances: map[*ast.Ident]types.Instance{},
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
	if cached, ok := m.inModuleCache(path); ok {
		return filepath.ToSlash(cached)
	}
	if relative, err := filepath.Rel(m.Root, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}

func (m *Module) inModuleCache(path string) (string, bool) {
	return strings.CutPrefix(path, m.env.GOMODCACHE+string(filepath.Separator))
}

// importer reads the export data that the compiler wrote for a package's imports.
type importer struct {
	from *packages.Package
	fset *token.FileSet
	read map[string]*types.Package
	err  error
}

func (im *importer) Import(path string) (*types.Package, error) {
	p := im.from.Imports[path]
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case p == nil:
		return nil, fmt.Errorf("%s is not listed", path)
	case im.read[p.PkgPath] != nil && im.read[p.PkgPath].Complete():
		return im.read[p.PkgPath], nil
	}
	imported, err := im.readExport(p)
	im.err = cmp.Or(im.err, err)
	return imported, err
}

func (im *importer) readExport(p *packages.Package) (*types.Package, error) {
	file, err := os.Open(p.ExportFile)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := gcexportdata.NewReader(file)
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(data, im.fset, im.read, p.PkgPath)
}
