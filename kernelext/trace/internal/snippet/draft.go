package snippet

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/imports"

	"github.com/slicelab/slicelab/internal/gocode/decls"
	"github.com/slicelab/slicelab/internal/gocode/gotool"
)

// draft is a program being put together from what a snippet leaves out.
type draft struct {
	header    string // directives for the whole file
	chunks    []chunk
	lastLine  int
	hasMain   bool
	bySymbols bool
	imports   []string // to add
	uses      []string // statements that use what would be unused
}

func (d *draft) inMain(c chunk) bool { return !d.hasMain && !c.declares }

func (d *draft) render() string {
	var b strings.Builder
	write := func(wanted func(chunk) bool) {
		for _, c := range d.chunks {
			if !wanted(c) {
				continue
			}
			if c.column == 1 { // a directive of the user's must stay alone on its line
				fmt.Fprintf(&b, "\n//line %s:%d:1\n%s\n", FileName, c.line, c.text)
			} else {
				fmt.Fprintf(&b, "/*line %s:%d:%d*/%s\n", FileName, c.line, c.column, c.text)
			}
		}
	}
	b.WriteString(d.header + "package main\n")
	for _, p := range d.imports {
		fmt.Fprintf(&b, "import %q\n", p)
	}
	write(func(c chunk) bool { return c.first == token.IMPORT })
	write(func(c chunk) bool { return c.first != token.IMPORT && !d.inMain(c) })
	if !d.hasMain {
		fmt.Fprintf(&b, "//line %s:1:1\nfunc main() {", FileName)
		write(d.inMain)
		fmt.Fprintf(&b, "//line %s:%d:1\n%s}\n", FileName, d.lastLine, strings.Join(d.uses, ""))
	}
	return b.String()
}

// complete makes one round of the repairs that pasted code needs, and reports
// whether it made any. It goes by the parser's own resolution of names, which
// needs no imports to be loaded.
func (d *draft) complete(file *ast.File) (changed bool, err error) {
	free := map[string]bool{}
	for _, id := range file.Unresolved {
		free[id.Name] = true
	}
	if !d.hasMain && d.hoist(file, free) {
		return true, nil
	}
	packages := map[string][]string{} // with the symbols that are taken from each
	for n := range ast.Preorder(file) {
		if sel, ok := n.(*ast.SelectorExpr); ok {
			if id, ok := sel.X.(*ast.Ident); ok && id.Obj == nil && free[id.Name] {
				packages[id.Name] = append(packages[id.Name], sel.Sel.Name)
			}
		}
	}
	for _, spec := range file.Imports {
		name := decls.ImportName(spec)
		if spec.Name == nil && packages[name] == nil && !isThirdParty(decls.ImportPath(spec)) {
			return d.blank(spec.Path.Value), nil
		}
		delete(packages, name)
	}
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		standard, err := gotool.StandardPath(name)
		if standard != "" && d.bySymbols {
			standard, err = pathWithSymbols(name, packages[name], standard)
		}
		if err != nil {
			return false, err
		}
		if standard != "" && !slices.Contains(d.imports, standard) {
			d.imports, changed = append(d.imports, standard), true
		}
	}
	if !d.hasMain && d.uses == nil {
		d.uses = unusedIn(mainOf(file))
		changed = changed || d.uses != nil
	}
	return changed, nil
}

// pathWithSymbols returns the standard package of a name that has the symbols, or else likely.
func pathWithSymbols(name string, symbols []string, likely string) (string, error) {
	uses := "package main\nvar _ = " + name + "." + strings.Join(symbols, "\nvar _ = "+name+".")
	fixed, err := imports.Process("/slicelab-snippet/main.go", []byte(uses), nil)
	if quoted := strings.Split(string(fixed), `"`); len(quoted) > 1 && !isThirdParty(quoted[1]) {
		likely = quoted[1]
	}
	return likely, err
}

func isThirdParty(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return strings.Contains(first, ".")
}

// blank turns an unused import into one for its side effects.
func (d *draft) blank(quoted string) bool {
	unnamed := regexp.MustCompile(`(?m)((?:^|import|[(;])\s*)` + regexp.QuoteMeta(quoted))
	for i, c := range d.chunks {
		if c.first == token.IMPORT && unnamed.MatchString(c.text) {
			d.chunks[i].text = unnamed.ReplaceAllString(c.text, "${1} _ "+quoted)
			return true
		}
	}
	return false
}

func mainOf(file *ast.File) *ast.FuncDecl { return file.Decls[len(file.Decls)-1].(*ast.FuncDecl) }

// hoist moves a var or const out of main if a declaration outside needs it.
func (d *draft) hoist(file *ast.File, free map[string]bool) bool {
	var declarations []int
	for i, c := range d.chunks {
		if d.inMain(c) && (c.first == token.VAR || c.first == token.CONST) {
			declarations = append(declarations, i)
		}
	}
	for _, stmt := range mainOf(file).Body.List {
		decl, ok := stmt.(*ast.DeclStmt)
		if !ok || len(declarations) == 0 {
			continue
		}
		for _, spec := range decl.Decl.(*ast.GenDecl).Specs {
			if v, ok := spec.(*ast.ValueSpec); ok &&
				slices.ContainsFunc(v.Names, func(id *ast.Ident) bool { return free[id.Name] }) {
				d.chunks[declarations[0]].declares = true
				return true
			}
		}
		declarations = declarations[1:]
	}
	return false
}

// unusedIn returns a use for each variable of main's outermost block that has none.
func unusedIn(main *ast.FuncDecl) (uses []string) {
	var declared []*ast.Ident
	for _, stmt := range main.Body.List {
		ast.Inspect(stmt, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.Ident:
				if n.Obj != nil && n.Obj.Kind == ast.Var && n.Obj.Pos() == n.Pos() && n.Name != "_" {
					declared = append(declared, n)
				}
			case *ast.AssignStmt, *ast.DeclStmt, *ast.GenDecl, *ast.ValueSpec:
				return true
			}
			return false
		})
	}
	mentions := map[token.Pos]int{} // by where the variable is declared
	count := func(e ast.Node, n int) {
		if id, ok := e.(*ast.Ident); ok && id.Obj != nil && id.Obj.Pos() != id.Pos() {
			mentions[id.Obj.Pos()] += n
		}
	}
	for n := range ast.Preorder(main.Body) {
		count(n, 1)
		if assign, ok := n.(*ast.AssignStmt); ok && (assign.Tok == token.ASSIGN || assign.Tok == token.DEFINE) {
			for _, target := range assign.Lhs {
				count(target, -1)
			}
		}
	}
	for _, id := range declared {
		if mentions[id.Pos()] == 0 {
			uses = append(uses, "_ = "+id.Name+";")
		}
	}
	return uses
}

var directive = regexp.MustCompile(
	`(?m)(^func main\(\) \{)?/\*line ` + FileName + `:\d+:\d+\*/ *|^//line ` + FileName + `.*\n`,
)

// WithoutDirectives undoes what render has added to some of the user's lines.
func WithoutDirectives(lines string) string { return directive.ReplaceAllString(lines, "") }
