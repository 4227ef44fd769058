package removed

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// declaration is a function, or one spec of a group, as lines of a program.
type declaration struct {
	node        ast.Node
	names       []*ast.Ident
	first, last int
}

// Withhold returns a traced program without the removed declarations that its run
// did not use. ran is the lines of its steps. Every other line keeps its number.
func (m Matcher) Withhold(program string, ran []int) string {
	if m.removed == "" {
		return program
	}
	lines := strings.Split(program, "\n")
	used, unused := byUse(declarations(program), ran)
	for _, d := range unused {
		own := lines[d.first-1 : d.last]
		if !slices.ContainsFunc(d.names, func(name *ast.Ident) bool { return m.words[name.Name] }) || m.Shown(strings.Join(own, "")) {
			continue
		}
		for i := range own {
			if !slices.ContainsFunc(used, func(other declaration) bool { return other.holds(d.first + i) }) {
				own[i] = ""
			}
		}
	}
	if left := strings.Join(lines, "\n"); left != program {
		return strings.TrimRight(left, "\n") + "\n"
	}
	return program
}

func (d declaration) holds(line int) bool { return d.first <= line && line <= d.last }

// declarations returns nothing for bare statements, which all belong to main.
func declarations(program string) (all []declaration) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", program, parser.ParseComments)
	if err != nil {
		if file, err = parser.ParseFile(fset, "", "package main;"+program, parser.ParseComments); err != nil {
			return nil
		}
	}
	add := func(n ast.Node, comment *ast.CommentGroup, names ...*ast.Ident) {
		from := n.Pos()
		if comment != nil {
			from = comment.Pos()
		}
		all = append(all, declaration{n, names, fset.PositionFor(from, false).Line, fset.PositionFor(n.End(), false).Line})
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			add(n, n.Doc, n.Name)
		case *ast.TypeSpec:
			add(n, n.Doc, n.Name)
		case *ast.ValueSpec:
			add(n, n.Doc, n.Names...)
		default:
			return true
		}
		return false
	})
	return all
}

// byUse takes a function for used if a step lies in it, and anything else if used code names it.
func byUse(all []declaration, ran []int) (used, unused []declaration) {
	named := map[string]bool{}
	isUsed := func(d declaration) bool {
		if fn, ok := d.node.(*ast.FuncDecl); ok {
			return fn.Recv == nil && fn.Name.Name == "main" || slices.ContainsFunc(ran, d.holds)
		}
		return slices.ContainsFunc(d.names, func(name *ast.Ident) bool { return named[name.Name] })
	}
	for i := slices.IndexFunc(all, isUsed); i >= 0; i = slices.IndexFunc(all, isUsed) {
		noteNames(all[i].node, named)
		used = append(used, all[i])
		all = slices.Delete(all, i, i+1)
	}
	return used, all
}

// noteNames passes over fields and locals that only share a name with a declaration.
func noteNames(code ast.Node, named map[string]bool) {
	mayBeField := map[ast.Node]bool{}
	for n := range ast.Preorder(code) {
		switch n := n.(type) {
		case *ast.KeyValueExpr:
			mayBeField[n.Key] = true
		case *ast.Ident: // the parser resolves no selector
			if n.Obj != nil && !mayBeField[n] && n.Name != "_" && (n.Obj.Pos() < code.Pos() || n.Obj.Pos() >= code.End()) {
				named[n.Name] = true
			}
		}
	}
}
