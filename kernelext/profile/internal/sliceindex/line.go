package sliceindex

import (
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Function returns the declaration that holds a line, or nil.
func (f *File) Function(line int) *ast.FuncDecl {
	i, _ := slices.BinarySearchFunc(f.Syntax.Decls, line, func(d ast.Decl, line int) int { return f.Line(d.End()) - line })
	if i == len(f.Syntax.Decls) || f.Line(f.Syntax.Decls[i].Pos()) > line {
		return nil
	}
	fn, _ := f.Syntax.Decls[i].(*ast.FuncDecl)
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
		f.text = xslices.Map(strings.Split(string(f.Source), "\n"), func(line string) string { return strings.TrimRight(line, " \t\r") })
	}
	return slices.Clone(f.text[min(first-1, len(f.text)):min(last, len(f.text))])
}

// Code returns the text of a line, without its indentation.
func (f *File) Code(line int) string { return strings.TrimSpace(strings.Join(f.Lines(line, line), "")) }

// Blank reports whether a line holds no code.
func (f *File) Blank(line int) bool {
	return len(f.on(line)) == 0 && (f.Code(line) == "" || strings.HasPrefix(f.Code(line), "//"))
}

// OneSize reports whether all that a line can allocate is a value of a fixed size.
func (f *File) OneSize(line int) bool {
	return !f.Others(line).Unsized && !slices.ContainsFunc(f.on(line), func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			return f.calleeName(n) == "append" || f.Info.TypeOf(n) == nil
		case *ast.ReturnStmt, *ast.TypeAssertExpr, *ast.SelectStmt:
			return true
		}
		return false
	})
}

// NewName returns a name like base for a variable that an edit declares for a
// node. Neither its function nor another edit uses that name.
func (f *File) NewName(base string, purpose ast.Node) string {
	fn := f.Cursor(purpose)
	for fn.Parent().Node() != ast.Node(f.Syntax) {
		fn = fn.Parent()
	}
	taken := f.names[fn.Node()]
	if taken == nil {
		taken = map[string]ast.Node{}
		for c := range fn.Preorder((*ast.Ident)(nil)) {
			taken[c.Node().(*ast.Ident).Name] = fn.Node()
		}
		f.names[fn.Node()] = taken
	}
	name := base
	for n := 2; taken[name] != nil && taken[name] != purpose; n++ {
		name = base + strconv.Itoa(n)
	}
	taken[name] = purpose
	return name
}
