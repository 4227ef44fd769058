package edit

import (
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Import imports a package under a name, on the line of the package clause.
func (f File) Import(name, path string) Edit {
	return f.Insert(f.Syntax.Name.End(), "; import "+name+" "+strconv.Quote(path))
}

// Qualifier returns what goes before a name from a package at pos, such as "slices.",
// in an edit that is [Edit.Importing] it. It is not ok if the package's name means
// something else there, or if the module's go line is older than the package.
func (f File) Qualifier(importPath string, pos token.Pos) (prefix string, ok bool) {
	imported, name := f.imported(importPath), path.Base(importPath)
	if imported != nil {
		name = imported.Name()
	}
	if name == "." {
		return "", true
	}
	_, found := f.Info.Scopes[f.Syntax].Innermost(pos).LookupParent(name, pos)
	if imported != nil {
		return name + ".", found == imported
	}
	tooNew := slices.Contains([]string{"slices", "maps", "cmp"}, importPath) && version.Compare(f.Go, "go1.21") < 0
	return name + ".", found == nil && !tooNew
}

// imported returns the name that the file has for a package, or for its forerunner in x/exp.
func (f File) imported(path string) *types.PkgName {
	for _, spec := range f.Syntax.Imports {
		if name := f.Info.PkgNameOf(spec); name != nil && name.Name() != "_" &&
			strings.TrimPrefix(pathOf(spec), "golang.org/x/exp/") == path {
			return name
		}
	}
	return nil
}

func pathOf(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the compiler has accepted it
	return path
}

// missing returns, in order, the imports that edits need and the file lacks.
func (f File) missing(edits []Edit) (paths []string) {
	for _, e := range edits {
		paths = append(paths, e.Imports...)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return f.imported(path) != nil })
}

// addImports puts paths where goimports would put those of the standard library,
// and moves nothing else.
func (f File) addImports(paths []string) (edits []Edit) {
	decl := f.firstImports()
	if len(paths) == 0 {
		return nil
	} else if decl == nil {
		list := strconv.Quote(paths[0])
		if len(paths) > 1 {
			list = "(\n\t\"" + strings.Join(paths, "\"\n\t\"") + "\"\n)"
		}
		return []Edit{f.Insert(f.Syntax.Name.End(), "\n\nimport "+list)}
	}
	first, group := decl.Specs[0].(*ast.ImportSpec), f.standardGroup(decl)
	if !decl.Lparen.IsValid() {
		edits = append(edits, f.Insert(first.Pos(), "(\n\t"))
	}
	for _, path := range paths {
		later := slices.IndexFunc(group, func(spec *ast.ImportSpec) bool { return pathOf(spec) > path })
		switch {
		case len(group) == 0:
			edits = append(edits, f.Insert(startOf(first), strconv.Quote(path)+"\n\t"))
		case later >= 0:
			edits = append(edits, f.Insert(startOf(group[later]), strconv.Quote(path)+"\n\t"))
		default:
			edits = append(edits, f.Insert(group[len(group)-1].End(), "\n\t"+strconv.Quote(path)))
		}
	}
	if last := &edits[len(edits)-1]; len(group) == 0 {
		last.Before = strings.Replace(last.Before, "\n", "\n\n", 1) // they are a group of their own
	}
	if !decl.Lparen.IsValid() {
		edits = append(edits, f.Insert(decl.End(), "\n)"))
	}
	return edits
}

func (f File) firstImports() *ast.GenDecl {
	for _, d := range f.Syntax.Decls {
		if decl, ok := d.(*ast.GenDecl); ok && decl.Tok == token.IMPORT && len(decl.Specs) > 0 {
			return decl
		}
	}
	return nil
}

// standardGroup returns the first run of imports from the standard library. The
// go command says which those are: a module's path need not have a dot.
func (f File) standardGroup(decl *ast.GenDecl) (group []*ast.ImportSpec) {
	for _, s := range decl.Specs {
		spec := s.(*ast.ImportSpec)
		imported := f.Package.Imports[pathOf(spec)]
		standard := imported != nil && imported.Module == nil
		if len(group) > 0 && (!standard || f.Line(startOf(spec)) > f.Line(group[len(group)-1].End())+1) {
			break
		}
		if standard {
			group = append(group, spec)
		}
	}
	return group
}

func startOf(spec *ast.ImportSpec) token.Pos {
	if spec.Doc != nil {
		return spec.Doc.Pos()
	}
	return spec.Pos()
}
