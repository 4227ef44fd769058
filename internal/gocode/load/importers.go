package load

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"os"
	"sync"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

// typeCheck returns the types of a package's files, as far as it can tell them: the compiler is the judge.
// read gives those of what it imports. With no info to fill, it skips the bodies of functions.
func (m *Module) typeCheck(p *packages.Package, files []*ast.File, info *types.Info, read typeReader) *types.Package {
	imports := importerFunc(func(path string) (*types.Package, error) {
		switch {
		case path == "unsafe":
			return types.Unsafe, nil
		case p.Imports[path] == nil:
			return nil, fmt.Errorf("%s is not listed", path)
		}
		return read(p.Imports[path])
	})
	config := types.Config{
		Importer:         imports,
		Sizes:            types.SizesFor("gc", m.Target.Arch),
		IgnoreFuncBodies: info == nil,
		Error:            func(error) {},
	}
	checked, _ := config.Check(p.PkgPath, m.Fset, files, info)
	return checked
}

type typeReader func(*packages.Package) (*types.Package, error)

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// readExport reads the export data that the compiler wrote for a package. It adds to those that have been read.
func (m *Module) readExport(p *packages.Package, read map[string]*types.Package) (*types.Package, error) {
	if known := read[p.PkgPath]; known != nil && known.Complete() {
		return known, nil
	}
	file, err := os.Open(p.ExportFile)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	//nolint:staticcheck // Go 1.27 and earlier write archives; where this fails, the source is read
	data, err := gcexportdata.NewReader(file)
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(data, m.Fset, read, p.PkgPath)
}

// readSource reads a package's types from its source. It is slow, and is
// for export data that this program's go/types cannot hold, such as the generic
// methods of Go 1.27. The rest of such a package still gets its types.
func (m *Module) readSource(p *packages.Package) (*types.Package, error) {
	once, _ := m.fromSource.LoadOrStore(p, sync.OnceValue(func() *types.Package {
		var files []*ast.File
		for _, path := range p.CompiledGoFiles {
			source, _ := m.source(path) // what cannot be read or checked has no type
			syntax, _ := parser.ParseFile(m.Fset, path, source, parser.SkipObjectResolution|parser.AllErrors)
			files = append(files, syntax)
		}
		return m.typeCheck(p, files, nil, m.readSource)
	}))
	return once.(func() *types.Package)(), nil
}
