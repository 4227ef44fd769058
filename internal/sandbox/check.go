package sandbox

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/slicelab/slicelab/sim"
)

// The functions that are added to a program. The first marks a step, and the second stands for code that has a problem.
const (
	stepName = "ᐧstep"
	stopName = "ᐧstop"
)

// maxChecks bounds how often a program is checked, each time without the parts that had problems.
const maxChecks = 20

// program is code that has been checked. If it has a problem, it is the part that can run all the same.
type program struct {
	*library
	spelling
	file            *ast.File
	files           []*ast.File // it, and the added functions
	info            *types.Info
	main            *ssa.Package
	problem         *Problem
	lines, lastLine int
	marks           map[token.Pos]ast.Stmt // what each call of the step function follows
	variables       map[token.Pos]*types.Var
	compiled        map[*ssa.Function]*code
	globals         map[*ssa.Global]pointer
	elems           map[types.Type]sim.Elem
}

func compile(source string, t sim.Target) *program {
	p := &program{
		library: libraryFor(t), marks: map[token.Pos]ast.Stmt{}, variables: map[token.Pos]*types.Var{},
		compiled: map[*ssa.Function]*code{}, globals: map[*ssa.Global]pointer{}, elems: map[types.Type]sim.Elem{},
	}
	p.file = p.parse(source)
	if make(expansion).of(p.file) > maxExpansion {
		p.problem = &Problem{Line: 1, Kind: TooMuchWork}
		return p
	}
	added, _ := parser.ParseFile(p.Fset, "", "package main; func "+stepName+"(); func "+stopName+"() int", 0)
	p.files = []*ast.File{p.file, added}
	p.spelling = spellingOf(p.file)
	p.addImports()
	p.addSteps()
	for range maxChecks {
		pkg, faults := p.check()
		if len(faults) == 0 {
			p.main = p.CreatePackage(pkg, p.files, p.info, false)
			p.main.Build()
			break
		}
		first := slices.MinFunc(faults, func(a, b Problem) int { return a.Line - b.Line })
		p.problem = cmp.Or(p.problem, &first)
		for _, f := range faults {
			p.remove(f.pos)
		}
	}
	for _, object := range p.info.Defs {
		if v, ok := object.(*types.Var); ok && v.Name() != "_" {
			p.variables[v.Pos()] = v
		}
	}
	return p
}

// addImports imports the packages that the code uses without saying so.
func (p *program) addImports() {
	imports, seen := &ast.GenDecl{Tok: token.IMPORT, TokPos: p.file.Package, Rparen: p.file.Package}, map[string]bool{}
	for _, spec := range p.file.Imports {
		seen[packageName(strings.Trim(spec.Path.Value, "\"`"))] = spec.Name == nil
		seen[spec.Name.String()] = true
	}
	for _, name := range p.file.Unresolved {
		if path := standardPath(name.Name); path != "" && !seen[name.Name] {
			seen[name.Name] = true
			quoted := &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(path)}
			imports.Specs = append(imports.Specs, &ast.ImportSpec{Path: quoted})
		}
	}
	p.file.Decls = slices.Insert(p.file.Decls, 0, ast.Decl(imports))
}

func callAt(pos token.Pos, name string, args ...ast.Expr) *ast.CallExpr {
	return &ast.CallExpr{Fun: &ast.Ident{NamePos: pos, Name: name}, Lparen: pos, Args: args, Rparen: pos}
}

// statements returns the list that a node holds, or nil.
func statements(n ast.Node) *[]ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return &n.List
	case *ast.CaseClause:
		return &n.Body
	}
	return nil
}

// addSteps calls the step function after each simple statement, and after each of main's own.
func (p *program) addSteps() {
	var mainBody ast.Node
	for n := range ast.Preorder(p.file) {
		if fn, ok := n.(*ast.FuncDecl); ok && fn.Name.Name == "main" && fn.Recv == nil {
			mainBody = fn.Body
		}
		if loop, ok := n.(*ast.ForStmt); ok && loop.Body.List == nil { // an endless loop must stop on its own line
			loop.Body.List = []ast.Stmt{&ast.ExprStmt{X: callAt(loop.Body.Lbrace, stepName)}}
		}
		if list := statements(n); list != nil {
			var marked []ast.Stmt
			for _, s := range *list {
				marked = append(marked, s)
				if isSimple(s) || n == mainBody {
					marked, p.marks[s.End()-1] = append(marked, &ast.ExprStmt{X: callAt(s.End()-1, stepName)}), s
				}
			}
			*list = marked
		}
	}
}

// isSimple leaves out a panic, which may have to be a function's last statement.
func isSimple(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ExprStmt:
		call, isCall := s.X.(*ast.CallExpr)
		return isCall && !slices.Contains([]string{"panic", stepName}, types.ExprString(call.Fun))
	case *ast.DeclStmt:
		return s.Decl.(*ast.GenDecl).Tok == token.VAR
	case *ast.AssignStmt, *ast.IncDecStmt:
		return true
	}
	return false
}

// forgiven are the errors that would only hinder an experiment, and the further lines of other errors.
var forgiven = regexp.MustCompile(`(declared|imported.*) and not used|^\t`)

func (p *program) check() (*types.Package, []Problem) {
	var refused, invalid []Problem
	config := &types.Config{
		GoVersion: "go" + min(p.target.Go, sim.Host().Go).String(), Sizes: p.sizes, Importer: p.library,
		Error: func(err error) {
			if e, _ := errors.AsType[types.Error](err); !forgiven.MatchString(e.Msg) {
				detail := strings.Join(strings.Fields(e.Msg), " ")
				invalid = append(invalid, Problem{p.lineOf(e.Pos), Invalid, detail, e.Pos})
			}
		},
	}
	p.info = newInfo()
	pkg, _ := config.Check("main", p.Fset, p.files, p.info) // Error has seen them all
	for n := range ast.Preorder(p.file) {
		if kind, detail := p.refusal(n); detail != "" {
			refused = append(refused, Problem{p.lineOf(n.Pos()), kind, detail, n.Pos()})
		}
	}
	return pkg, append(refused, invalid...)
}

// refusal says why the sandbox cannot run a node that Go might take.
func (p *program) refusal(n ast.Node) (kind ProblemKind, detail string) {
	switch n := n.(type) {
	case *ast.GoStmt:
		return Outside, "goroutines"
	case *ast.ChanType, *ast.SelectStmt:
		return Outside, "channels"
	case *ast.FuncDecl:
		if n.Body == nil {
			return Invalid, "missing function body"
		}
	case *ast.SelectorExpr:
		qualifier, _ := n.X.(*ast.Ident)
		_, isPackage := p.info.Uses[qualifier].(*types.PkgName)
		member := p.info.Uses[n.Sel]
		if isPackage && member == nil && n.Sel.IsExported() {
			return Outside, types.ExprString(n)
		}
		if since := p.since[member]; since > p.target.Go {
			return Invalid, types.ExprString(n) + " needs Go " + since.String() + " or later"
		}
	}
	if e, ok := n.(ast.Expr); ok && is(p.info.Types[e].Type, types.IsComplex) {
		return Outside, "complex numbers"
	}
	return "", ""
}

// remove ends a function at its statement that has the position, or else drops that declaration.
func (p *program) remove(pos token.Pos) {
	p.file.Decls = slices.DeleteFunc(p.file.Decls, func(d ast.Decl) bool {
		fn, isFunc := d.(*ast.FuncDecl)
		isWithin := d.Pos() <= pos && pos <= d.End()
		if inBody := isWithin && isFunc && fn.Body != nil && fn.Body.Pos() <= pos; !inBody {
			return isWithin
		}
		fn.Body.List = slices.DeleteFunc(fn.Body.List, func(s ast.Stmt) bool { return s.End() > pos })
		fn.Body.List = append(fn.Body.List, &ast.ExprStmt{X: callAt(pos, "panic", callAt(pos, stopName))})
		return false
	})
}

func (p *program) isUsers(pos token.Pos) bool {
	return p.file.FileStart <= pos && pos <= p.file.FileEnd
}
