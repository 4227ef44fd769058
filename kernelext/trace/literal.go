package trace

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
)

// RunFunc is [Run] for the body of the function or function literal that starts on
// a line of a file, with the declarations of its package that it needs.
func RunFunc(ctx context.Context, file string, line int, o Options) (Result, error) {
	x := excerpt{fset: token.NewFileSet(), wanted: map[string]bool{}}
	body, err := x.find(file, line)
	if err != nil {
		return Result{}, err
	}
	text, err := x.write(body)
	if err != nil {
		return Result{}, err
	}
	if x.needsModule {
		o.Dir = filepath.Dir(file)
	}
	return Run(ctx, text, o)
}

// excerpt is the part of a package that one function needs. It goes by names alone, so it may hold a little more.
type excerpt struct {
	fset        *token.FileSet
	files       []*ast.File
	wanted      map[string]bool
	needsModule bool
}

func (x *excerpt) find(file string, line int) (*ast.BlockStmt, error) {
	clause, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly)
	if err != nil {
		return nil, fmt.Errorf("a function is traced from its source, which cannot be read: %w", err)
	}
	files := packageFiles(x.fset, filepath.Dir(file), clause.Name.Name)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		x.files = append(x.files, files[name])
	}
	var bodies []*ast.BlockStmt
	for n := range ast.Preorder(files[file]) {
		if signature, body := parts(n); body != nil && x.fset.Position(n.Pos()).Line == line && signature.Params.NumFields()+signature.Results.NumFields() == 0 {
			if len(bodies) > 0 && n.Pos() >= bodies[len(bodies)-1].End() {
				return nil, errors.New("two functions start on one line: give the one to trace a line of its own")
			}
			if _, declared := n.(*ast.FuncDecl); len(bodies) == 0 || !declared && x.isDeclared(files[file], bodies[0]) {
				bodies = []*ast.BlockStmt{body}
			}
		}
	}
	if len(bodies) == 0 {
		return nil, errors.New("the function's source was not found: give a function literal or the name of a function")
	}
	return bodies[0], x.checkCaptures(files[file], bodies[0])
}

func (x *excerpt) isDeclared(file *ast.File, body *ast.BlockStmt) bool {
	return slices.ContainsFunc(file.Decls, func(d ast.Decl) bool {
		_, own := parts(d)
		return own == body && slices.Contains(declaredBy(d), "main")
	})
}

func parts(n ast.Node) (*ast.FuncType, *ast.BlockStmt) {
	switch fn := n.(type) {
	case *ast.FuncLit:
		return fn.Type, fn.Body
	case *ast.FuncDecl:
		if fn.Recv == nil {
			return fn.Type, fn.Body
		}
	}
	return nil, nil
}

func (x *excerpt) checkCaptures(file *ast.File, body *ast.BlockStmt) error {
	for n := range ast.Preorder(body) {
		id, ok := n.(*ast.Ident)
		if ok && id.Obj != nil && file.Scope.Lookup(id.Name) != id.Obj && (id.Obj.Pos() < body.Pos() || id.Obj.Pos() >= body.End()) && !isKey(body, id) {
			return fmt.Errorf("the function runs as a program of its own, so it cannot use %s from the function around it: declare %[1]s inside it, or above %%%%", id.Name)
		}
	}
	return nil
}

// isKey is true of a field's name in a literal, which the parser may take for a variable.
func isKey(body *ast.BlockStmt, id *ast.Ident) bool {
	for n := range ast.Preorder(body) {
		if pair, ok := n.(*ast.KeyValueExpr); ok && pair.Key == id {
			return true
		}
	}
	return false
}

func (x *excerpt) want(n ast.Node) {
	fn, _ := n.(*ast.FuncDecl)
	for inner := range ast.Preorder(n) {
		if fn != nil && inner == fn.Name {
			continue
		}
		// What the parser has resolved to a local name needs nothing from the package.
		if id, ok := inner.(*ast.Ident); ok && (id.Obj == nil || slices.ContainsFunc(x.files, func(f *ast.File) bool { return f.Scope.Lookup(id.Name) == id.Obj })) {
			x.wanted[id.Name] = true
		}
	}
}

// declaredBy returns the names that bring in a declaration. For a method, that is its type.
func declaredBy(d ast.Decl) (names []string) {
	if fn, ok := d.(*ast.FuncDecl); ok {
		for n := range ast.Preorder(fn) {
			if id, ok := n.(*ast.Ident); ok && (fn.Recv == nil || id.Pos() >= fn.Recv.List[0].Type.Pos()) {
				return []string{id.Name}
			}
		}
	}
	general, _ := d.(*ast.GenDecl)
	for i := 0; general != nil && i < len(general.Specs); i++ {
		switch spec := general.Specs[i].(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

// declarations returns those that the body needs, in the order of the source. A group
// of variables is taken apart, since a notebook puts all of its own into one.
func (x *excerpt) declarations(body *ast.BlockStmt) (needed []ast.Decl) {
	var all []ast.Decl
	for _, file := range x.files {
		for _, d := range file.Decls {
			group, ok := d.(*ast.GenDecl)
			for i := 0; ok && group.Tok == token.VAR && i < len(group.Specs); i++ {
				all = append(all, &ast.GenDecl{TokPos: group.Specs[i].Pos(), Tok: token.VAR, Specs: group.Specs[i : i+1]})
			}
			if !ok || group.Tok != token.VAR {
				all = append(all, d)
			}
		}
	}
	x.want(body)
	for before := -1; before != len(needed); {
		before, needed = len(needed), slices.DeleteFunc(slices.Clone(all), func(d ast.Decl) bool { return !x.needs(d, all) })
		for _, d := range needed {
			x.want(d)
		}
	}
	return needed
}

// needs takes in an init that mentions a variable which is wanted.
func (x *excerpt) needs(d ast.Decl, all []ast.Decl) bool {
	names := declaredBy(d)
	if !slices.Contains(names, "init") {
		return slices.ContainsFunc(names, func(name string) bool { return x.wanted[name] && name != "main" && name != "_" })
	}
	inside := excerpt{files: x.files, wanted: map[string]bool{}}
	inside.want(d)
	return slices.ContainsFunc(all, func(other ast.Decl) bool {
		variable, ok := other.(*ast.GenDecl)
		return ok && variable.Tok == token.VAR && slices.ContainsFunc(declaredBy(other), func(name string) bool { return x.wanted[name] && inside.wanted[name] })
	})
}

func (x *excerpt) write(body *ast.BlockStmt) (string, error) {
	var declarations, spare strings.Builder
	for _, d := range x.declarations(body) {
		text, err := x.text(d)
		if group, ok := d.(*ast.GenDecl); ok && group.Tok == token.VAR {
			text, err = x.text(group.Specs[0])
			text = "var " + text
		}
		if err != nil {
			return "", err
		}
		// A method that nothing names may not run, so it goes after main, out of the reader's way.
		if fn, ok := d.(*ast.FuncDecl); ok && fn.Recv != nil && !x.wanted[fn.Name.Name] {
			spare.WriteString("\n\n" + text)
		} else {
			declarations.WriteString(text + "\n\n")
		}
	}
	text, err := x.text(body)
	if err != nil {
		return "", err
	}
	formatted, err := format.Source([]byte(x.imports() + declarations.String() + "func main() " + text + spare.String()))
	return strings.TrimLeft(string(formatted), "\n"), err
}

func (x *excerpt) text(n ast.Node) (string, error) {
	file := x.fset.File(n.Pos())
	source, err := os.ReadFile(file.Name())
	if err != nil || len(source) != file.Size() {
		return "", errors.Join(err, fmt.Errorf("%s has changed", file.Name()))
	}
	return string(source[file.Offset(n.Pos()):file.Offset(n.End())]), nil
}

// imports returns those that are used, and that would not be filled in rightly by their names.
func (x *excerpt) imports() string {
	var lines []string
	for _, file := range x.files {
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			name, line := strings.TrimPrefix(path.Base(majorVersion.ReplaceAllString(imported, "")), "go-"), "import "+spec.Path.Value+"\n"
			if spec.Name != nil {
				name, line = spec.Name.Name, "import "+spec.Name.Name+" "+spec.Path.Value+"\n"
			}
			if name, _, _ = strings.Cut(name, "."); x.wanted[name] && name != "_" && (name != imported || spec.Name != nil) && !slices.Contains(lines, line) {
				lines, x.needsModule = append(lines, line), x.needsModule || mayBeInModule(imported)
			}
		}
	}
	return strings.Join(lines, "") + "\n"
}

// mayBeInModule is false for a path that is surely the standard library's.
func mayBeInModule(imported string) bool {
	standard, _ := gotool.StandardPath(path.Base(imported)) // if it fails, so does the build
	return isThirdParty(imported) || standard != imported
}
