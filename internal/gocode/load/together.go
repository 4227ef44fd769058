package load

import (
	"go/types"

	"golang.org/x/tools/go/packages"
)

// CheckTogether gives all the Files one [types.Info], in which a name is the same
// object in every package. As loaded, each package has its own copy of what it imports.
func (m *Module) CheckTogether() {
	info, own, read := newInfo(), map[string]*packages.Package{}, map[string]*types.Package{}
	for _, f := range m.Files {
		own[f.Package.PkgPath] = f.Package
	}
	if len(own) == 1 {
		return
	}
	var check typeReader
	check = func(p *packages.Package) (*types.Package, error) {
		if own[p.PkgPath] == nil {
			if exported, err := m.readExport(p, read); err == nil {
				return exported, nil
			}
			return m.readSource(p)
		}
		if p = own[p.PkgPath]; read[p.PkgPath] == nil || !read[p.PkgPath].Complete() {
			read[p.PkgPath] = m.typeCheck(p, p.Syntax, info, check)
		}
		return read[p.PkgPath], nil
	}
	for _, f := range m.Files {
		f.Info = info
		f.Types, _ = check(f.Package) // that of an own package has no error
	}
}
