package load

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"sync"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

// exportImporter reads the export data that the compiler wrote for a package's imports.
type exportImporter struct {
	from *packages.Package
	fset *token.FileSet
	read map[string]*types.Package
	err  error
}

func (im *exportImporter) Import(path string) (*types.Package, error) {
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

func (im *exportImporter) readExport(p *packages.Package) (*types.Package, error) {
	file, err := os.Open(p.ExportFile)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := gcexportdata.NewReader(file) //nolint:staticcheck // Go 1.27 and earlier write archives; where this fails, the source is read
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(data, im.fset, im.read, p.PkgPath)
}

// sourceImporter reads a package's imports from their source. It is slow, and is
// for export data that this program's go/types cannot hold, such as the generic
// methods of Go 1.27. The rest of such a package still gets its types.
type sourceImporter struct {
	from   *packages.Package
	module *Module
}

func (im sourceImporter) Import(path string) (*types.Package, error) {
	m, p := im.module, im.from.Imports[path]
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case p == nil:
		return nil, fmt.Errorf("%s is not listed", path)
	}
	once, _ := m.fromSource.LoadOrStore(p, sync.OnceValue(func() *types.Package {
		var files []*ast.File
		for _, path := range p.CompiledGoFiles {
			source, _ := m.source(path) // what cannot be read or checked has no type
			syntax, _ := parser.ParseFile(m.Fset, path, source, parser.SkipObjectResolution|parser.AllErrors)
			files = append(files, syntax)
		}
		config := types.Config{Importer: sourceImporter{p, m}, IgnoreFuncBodies: true, Error: func(error) {}}
		checked, _ := config.Check(p.PkgPath, m.Fset, files, nil)
		return checked
	}))
	return once.(func() *types.Package)(), nil
}
