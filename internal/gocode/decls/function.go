package decls

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"slices"
	"strings"
)

// Function returns a program whose main is the body of the function or function
// literal that starts on a line of a file, or else holds that line. Its lines have
// the numbers that they have in the file or, under gonb, in the running cell.
func Function(file string, line int) (Excerpt, error) {
	p, err := readPackage(file)
	if err != nil {
		return Excerpt{}, fmt.Errorf("a function is traced from its source, which cannot be read: %w", err)
	}
	body, err := p.bodyAt(line)
	if err != nil {
		return Excerpt{}, err
	}
	x, before, after := p.needs(p.Mentions(body))
	code, whole := p.text(body), string(p.texts[file])
	typed, nth := whole, slices.Index(locate(code, whole), p.fset.PositionFor(body.Pos(), false).Line)
	if file == CellFile() {
		typed = cellText()
	}
	lines, main := locate(code, typed), "func main() "+unindented(code)
	if len(lines) == 0 { // it is from an earlier cell
		x.Code = strings.Join(slices.Concat(before, []string{main}, after), "\n\n")
	} else {
		x.Code = layOut(typed, main, lines[max(0, nth-len(locate(code, whole))+len(lines))],
			slices.Concat(before, after))
	}
	return x, nil
}

// layOut keeps main, and each declaration that is in the text, on its own lines. The others follow.
func layOut(typed, main string, line int, declarations []string) string {
	var page, rest []string
	put := func(code string, line int) bool {
		lines := strings.Split(code, "\n")
		page = append(page, make([]string, max(0, line-1+len(lines)-len(page)))...)
		free := strings.Join(page[line-1:][:len(lines)], "") == ""
		if free {
			copy(page[line-1:], lines)
		}
		return free
	}
	put(main, line)
	for _, d := range declarations {
		if at := locate(d, typed); len(at) == 0 || !put(d, at[0]) {
			rest = append(rest, d)
		}
	}
	return strings.Join(append([]string{strings.TrimRight(strings.Join(page, "\n"), "\n")}, rest...), "\n\n") + "\n"
}

// unindented moves a block to the left margin, unless that could change a raw string.
func unindented(block string) string {
	last := block[strings.LastIndex(block, "\n")+1:]
	if indent := last[:len(last)-len(strings.TrimLeft(last, " \t"))]; !strings.Contains(block, "`") {
		return strings.ReplaceAll(block, "\n"+indent, "\n")
	}
	return block
}

func (p *source) bodyAt(line int) (found *ast.BlockStmt, err error) {
	var holder *ast.BlockStmt
	inMain := false
	for n := range ast.Preorder(p.own) {
		signature, body := parts(n)
		if body == nil || signature.Params.NumFields()+signature.Results.NumFields() > 0 {
			continue
		}
		fn, _ := n.(*ast.FuncDecl)
		isMain := fn != nil && fn.Name.Name == "main"
		// A function that calls nothing has no prologue, so its first instruction is on a line of its body.
		if first := p.fset.Position(n.Pos()).Line; first != line {
			if first < line && line <= p.fset.Position(n.End()).Line && !isMain {
				holder = body
			}
			continue
		}
		if found != nil && n.Pos() >= found.End() {
			return nil, errors.New("two functions start on one line: give the one to trace a line of its own")
		}
		if found == nil || inMain {
			found, inMain = body, isMain
		}
	}
	if found = cmp.Or(found, holder); found == nil {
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
				return fmt.Errorf("the function runs as a program of its own, "+
					"so it cannot use %s from the function around it: declare %[1]s inside it, or above %%%%", n.Name)
			}
		}
	}
	return nil
}
