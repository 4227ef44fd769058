package since

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Changes are the declarations that differ from a base, by file.
type Changes map[*load.File][]ast.Decl

// Compare finds the changes in some files. A declaration that has only moved, also to another file, is the same.
func (b Base) Compare(files []*load.File) Changes {
	added, removed := map[string][]string{}, map[string]bool{}
	for path, old := range b {
		text, _ := os.ReadFile(path) // it may be gone
		before, after := declarations(old), declarations(string(text))
		added[path] = xslices.Without(after, before)
		for _, decl := range xslices.Without(before, after) {
			removed[decl] = true
		}
	}
	changes := Changes{}
	for _, f := range files {
		changes[f] = xslices.Filter(f.Syntax.Decls, func(decl ast.Decl) bool {
			text := strings.ReplaceAll(f.Text(decl), "\r", "")
			return slices.Contains(added[f.Path], text) && !removed[text] && !strings.HasPrefix(text, "import")
		})
	}
	return changes
}

// declarations returns the text of each one in a file, as far as it parses.
func declarations(source string) []string {
	source = strings.ReplaceAll(source, "\r", "")
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	return xslices.Map(file.Decls, func(decl ast.Decl) string {
		return source[decl.Pos()-1 : min(int(decl.End()-1), len(source))]
	})
}

// Hold reports whether a node is in a declaration that has changed.
func (c Changes) Hold(f *load.File, n ast.Node) bool {
	return slices.ContainsFunc(c[f], func(d ast.Decl) bool { return syntax.Within(d, n.Pos()) })
}

// Functions counts those that have changed.
func (c Changes) Functions() (n int) {
	for _, decls := range c {
		for _, decl := range decls {
			if syntax.IsFunc(decl) {
				n++
			}
		}
	}
	return n
}
