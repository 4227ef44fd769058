package sliceindex

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Line is a line of a file, and the code that the compiler places on it.
type Line struct {
	*File
	Place        report.Place
	Function     *ast.FuncDecl // nil outside any
	FunctionName string        // as "Type.Name", or "init" outside any
	Writes       []*Op

	nodes     []ast.Node
	ops       []*Op // nil until they are asked for
	unwritten map[report.Via]*Op
}

// LineAt returns the line of some number. One that the file lacks is empty.
func (f *File) LineAt(number int) *Line {
	if f.lines[number] == nil {
		f.lines[number] = &Line{File: f, Place: report.Place{File: f.Rel, Line: number}, FunctionName: "init",
			unwritten: map[report.Via]*Op{}}
	}
	return f.lines[number]
}

// LineOf returns the line of a position.
func (f *File) LineOf(pos token.Pos) *Line { return f.LineAt(f.Line(pos)) }

// Excerpt returns the text of the line and of so many around it, as far as the file has them.
func (l *Line) Excerpt(around int) report.Excerpt {
	first, last := max(l.Place.Line-around, 1), min(l.Place.Line+around, len(l.text))
	trim := func(line string) string { return strings.TrimRight(line, " \t\r") }
	return report.Excerpt{First: first, Lines: xslices.Map(l.text[min(first-1, last):last], trim)}
}

// Code returns the text of the line, without its indentation.
func (l *Line) Code() string { return strings.TrimSpace(strings.Join(l.Excerpt(0).Lines, "")) }

// Blank reports whether a line holds no code.
func (l *Line) Blank() bool {
	code := l.Code()
	return code == "" || strings.HasPrefix(code, "//")
}

// Values returns the T of each &T{} and new(T) on a line.
func (l *Line) Values() (values []types.Type) {
	for _, n := range l.nodes {
		address, _ := n.(*ast.UnaryExpr)
		if address != nil && address.Op == token.AND && syntax.Is[*ast.CompositeLit](address.X) {
			values = append(values, l.Info.TypeOf(address.X))
		} else if l.Calls(n, "new") {
			values = append(values, l.Info.TypeOf(n.(*ast.CallExpr).Args[0]))
		}
	}
	return values
}

// UsesMapOrChannel reports whether a line has something other than a slice that takes blocks of many sizes.
func (l *Line) UsesMapOrChannel() bool {
	return slices.ContainsFunc(l.nodes, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		return ok && (syntax.Is[*types.Map](l.Underlying(e)) || syntax.Is[*types.Chan](l.Underlying(e)))
	})
}
