package decls

import (
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"strings"
)

// Function returns a program whose main is the body of the function or function
// literal that starts on a line of a file.
func Function(file string, line int) (Excerpt, error) {
	p, err := readPackage(file)
	if err != nil {
		return Excerpt{}, fmt.Errorf("a function is traced from its source, which cannot be read: %w", err)
	}
	body, err := p.bodyAt(line)
	if err != nil {
		return Excerpt{}, err
	}
	x := p.excerpt(p.Mentions(body), "func main() "+p.text(body))
	formatted, err := format.Source([]byte(x.Code))
	x.Code = strings.TrimLeft(string(formatted), "\n")
	return x, err
}

func (p *source) bodyAt(line int) (found *ast.BlockStmt, err error) {
	inMain := false
	for n := range ast.Preorder(p.own) {
		signature, body := parts(n)
		if body == nil || p.fset.Position(n.Pos()).Line != line || signature.Params.NumFields()+signature.Results.NumFields() > 0 {
			continue
		}
		if found != nil && n.Pos() >= found.End() {
			return nil, errors.New("two functions start on one line: give the one to trace a line of its own")
		}
		if fn, _ := n.(*ast.FuncDecl); found == nil || inMain {
			found, inMain = body, fn != nil && fn.Name.Name == "main"
		}
	}
	if found == nil {
		return nil, errors.New("the function's source was not found: give a function literal or the name of a function")
	}
	return found, p.checkCaptures(found)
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

func (p *source) checkCaptures(body *ast.BlockStmt) error {
	keys := map[ast.Node]bool{} // the parser may take a field's name in a literal for a variable
	for n := range ast.Preorder(body) {
		switch n := n.(type) {
		case *ast.KeyValueExpr:
			keys[n.Key] = true
		case *ast.Ident:
			if p.isLocal(n) && (n.Obj.Pos() < body.Pos() || n.Obj.Pos() >= body.End()) && !keys[n] {
				return fmt.Errorf("the function runs as a program of its own, so it cannot use %s from the function around it: declare %[1]s inside it, or above %%%%", n.Name)
			}
		}
	}
	return nil
}
