package load

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
)

// CheckTogether gives all the Files one [types.Info], in which a name is the same
// object in every package. As loaded, each package has its own copy of what it imports.
func (m *Module) CheckTogether() {
	c := &together{module: m, info: newInfo(), own: map[string]*packages.Package{}, read: map[string]*types.Package{}}
	for _, f := range m.Files {
		c.own[f.Package.PkgPath] = f.Package
	}
	if len(c.own) == 1 {
		return
	}
	for _, f := range m.Files {
		f.Info, f.Types = c.info, c.check(f.Package)
	}
}

type together struct {
	module *Module
	info   *types.Info
	own    map[string]*packages.Package
	read   map[string]*types.Package
}

func (c *together) check(p *packages.Package) *types.Package {
	if checked := c.read[p.PkgPath]; checked != nil && checked.Complete() {
		return checked
	}
	config := types.Config{Sizes: p.TypesSizes, Error: func(error) {}, Importer: importerFunc(func(path string) (*types.Package, error) {
		if imported := p.Imports[path]; imported != nil && c.own[imported.PkgPath] != nil {
			return c.check(c.own[imported.PkgPath]), nil
		}
		if imported, err := (&exportImporter{from: p, fset: c.module.Fset, read: c.read}).Import(path); err == nil {
			return imported, nil
		}
		return sourceImporter{p, c.module}.Import(path)
	})}
	checked, _ := config.Check(p.PkgPath, c.module.Fset, slices.Clone(p.Syntax), c.info) // the compiler is the judge
	c.read[p.PkgPath] = checked
	return checked
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }
