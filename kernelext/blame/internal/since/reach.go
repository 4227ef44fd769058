package since

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Tests splits the tests in some files, by their package's folder, into those
// that can reach a change and the others.
//
// A declaration reaches all that it names. A type reaches its methods, which
// anybody may call through an interface. All of a package, and whoever uses it,
// reaches its init functions and TestMain.
func (c Changes) Tests(files []*load.File) (reaching, others map[string][]string) {
	users := map[string][]string{} // for each name, those that reach it in one step
	var queue []string
	for _, f := range files {
		for _, decl := range f.Syntax.Decls {
			declared := declaredBy(f, decl)
			for _, used := range usedBy(f, decl) {
				users[used] = append(users[used], declared...)
			}
			if slices.Contains(c[f], decl) {
				queue = append(queue, declared...)
			}
		}
	}
	reaches := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !reaches[name] {
			reaches[name], queue = true, append(queue, users[name]...)
		}
	}
	reaching, others = map[string][]string{}, map[string][]string{}
	for _, f := range files {
		for _, decl := range f.Syntax.Decls {
			if test, ok := decl.(*ast.FuncDecl); ok && load.IsTestFunc(f, test) {
				list := others
				if reaches[key(f.Types, test.Name.Name)] {
					list = reaching
				}
				list[f.Package.Dir] = append(list[f.Package.Dir], test.Name.Name)
			}
		}
	}
	return reaching, others
}

// key names something at the top of a package. Objects will not do, since each package is checked on its own.
func key(p *types.Package, name string) string { return p.Path() + "." + name }

func declaredBy(f *load.File, decl ast.Decl) (names []string) {
	fn, ok := decl.(*ast.FuncDecl)
	switch {
	case !ok:
		// This tells "var _ = register(x)" from an assertion about a type.
		calls := syntax.Contains(decl, func(n ast.Node) bool { return syntax.IsFuncCall(f.Info, n) })
		for n := range ast.Preorder(decl) {
			if id, ok := n.(*ast.Ident); ok && f.Info.Defs[id] != nil && f.Info.Defs[id].Parent() == f.Types.Scope() {
				names = append(names, key(f.Types, id.Name))
			} else if ok && syntax.IsBlank(id) && calls {
				names = append(names, start(f.Types))
			}
		}
		return names
	case fn.Recv != nil:
		return usedBy(f, fn.Recv)[1:] // its type, without the start of the package
	case fn.Name.Name == "init" || fn.Name.Name == "TestMain":
		return []string{start(f.Types)}
	}
	return []string{key(f.Types, fn.Name.Name)}
}

// start stands for what runs when a package starts.
func start(p *types.Package) string { return strings.TrimSuffix(p.Path(), "_test") + ".init" }

// usedBy returns the start of the package, and then what some code names.
func usedBy(f *load.File, code ast.Node) []string {
	names := []string{start(f.Types)}
	for n := range ast.Preorder(code) {
		id, _ := n.(*ast.Ident)
		if used := f.Info.Uses[id]; used != nil && used.Pkg() != nil && used.Parent() == used.Pkg().Scope() {
			names = append(names, key(used.Pkg(), used.Name()), start(used.Pkg()))
		}
	}
	return xslices.Distinct(names)
}
