package sliceindex

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Function returns the declaration that holds a line, or nil.
func (f *File) Function(line int) *ast.FuncDecl {
	decls := f.Syntax.Decls
	i, _ := slices.BinarySearchFunc(decls, line, func(d ast.Decl, line int) int { return f.Line(d.End()) - line })
	if i == len(decls) || f.Line(decls[i].Pos()) > line {
		return nil
	}
	fn, _ := decls[i].(*ast.FuncDecl)
	return fn
}

// FunctionName returns the name of the declaration that holds a line, as "Type.Name", or "init".
func (f *File) FunctionName(line int) string {
	if fn := f.Function(line); fn != nil {
		return f.FullName(fn)
	}
	return "init"
}

// Lines returns the text of some lines, as far as the file has them.
func (f *File) Lines(first, last int) []string {
	if f.text == nil {
		trim := func(line string) string { return strings.TrimRight(line, " \t\r") }
		f.text = xslices.Map(strings.Split(string(f.Source), "\n"), trim)
	}
	return slices.Clone(f.text[min(first-1, len(f.text)):min(last, len(f.text))])
}

// Code returns the text of a line, without its indentation.
func (f *File) Code(line int) string { return strings.TrimSpace(strings.Join(f.Lines(line, line), "")) }

// Blank reports whether a line holds no code.
func (f *File) Blank(line int) bool {
	code := f.Code(line)
	return len(f.nodes[line]) == 0 && (code == "" || strings.HasPrefix(code, "//"))
}

// Values returns the T of each &T{} and new(T) on a line.
func (f *File) Values(line int) (values []types.Type) {
	for _, n := range f.nodes[line] {
		address, _ := n.(*ast.UnaryExpr)
		if address != nil && address.Op == token.AND && syntax.Is[*ast.CompositeLit](address.X) {
			values = append(values, f.Info.TypeOf(address.X))
		} else if f.Calls(n, "new") {
			values = append(values, f.Info.TypeOf(n.(*ast.CallExpr).Args[0]))
		}
	}
	return values
}

// UsesMapOrChannel reports whether a line has something other than a slice that takes blocks of many sizes.
func (f *File) UsesMapOrChannel(line int) bool {
	return slices.ContainsFunc(f.nodes[line], func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		return ok && (syntax.Is[*types.Map](f.Underlying(e)) || syntax.Is[*types.Chan](f.Underlying(e)))
	})
}
